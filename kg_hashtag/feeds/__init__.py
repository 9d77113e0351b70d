"""Followed accounts, hashtags and feeds: the only code that fetches posts.

`naming` finds the source that a user names. Each kind (`mastodon`, `bluesky`, `syndication`) is a
`timeline` of pages, got by `fetching` and turned into posts by the readers. `refreshing` decides
which pages to read, and `saving` stores them together with how far it got.
"""
