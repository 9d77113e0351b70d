"""A file becomes posts here.

`walk` goes through folders and archives (`bundles`), and for each file takes three steps:

1. `formats` picks a reader: `delimited`, `workbooks`, `json_posts`, or one in `platforms`. What
   belongs to no platform is read by the names of its `columns`, in `rows`.
2. `privacy` lets through what is public.
3. `dates` reads the dates, with what the whole file shows of their order.
"""

from kg_hashtag.readers.walk import read

__all__ = ["read"]
