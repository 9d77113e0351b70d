"""Both papers' experiments on any corpus.

`graph_paper`, `semantic_paper` and `splits` declare studies; `study` runs them and judges their
claims; `report` and `charts` write the page.
"""
