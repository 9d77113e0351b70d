"""Both papers' experiments on any corpus.

`graph_paper`, `semantic_paper` and `splits` declare studies in the terms of `study`; `runner`
runs them and judges their claims; `report` and `charts` write the page.
"""
