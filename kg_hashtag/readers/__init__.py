"""A file becomes posts here.

`walk` goes through folders and archives (`bundles`), and for each file takes three steps:

1. `formats` picks a reader for the kind of file. For JSON (`json_posts`) and spreadsheets
   (`tables`), the table of `layouts` or else the usual names of `columns` give the `fields`, and
   `rows` makes each record a post. A few layouts have code of their own in `platforms`.
2. `privacy` lets through what is public.
3. `dates` reads the dates, with what the whole file shows of their order.
"""

from kg_hashtag.readers.walk import read

__all__ = ["read"]
