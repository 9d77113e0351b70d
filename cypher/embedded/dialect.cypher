// Of the files of a sync. It is spelled out, so that nothing is guessed from the names in them.
auto_detect = false, header = false, delim = ',', quote = '"', escape = '"', parallel = false
