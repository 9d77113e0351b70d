"""Listing and removing the collections of a data folder, and giving them tokens."""

from kg_hashtag.disk.collections import Collections
from kg_hashtag.records.collections import Collection
from kg_hashtag.verbs.base import OpenFolder


class CollectionVerbs(OpenFolder):
    """They concern the whole data folder, whichever of its collections is open."""

    def collections(self) -> list[Collection]:
        """List the collections."""
        return Collections(self.home).listed()

    def remove_collection(self, name: str) -> bool:
        """Erase a collection for good, with its token. Tells whether there was one.

        A service lets go of it by itself. Any other `Recommender` on it must be closed first.
        """
        if name == self.collection:
            self._let_go()
        return Collections(self.home).remove(name)

    def issue_token(self, name: str) -> str:
        """Give a collection a new token, in place of any other. Only its hash is kept."""
        return Collections(self.home).issue_token(name)

    def revoke_token(self, name: str) -> bool:
        """Take a collection's token away. Tells whether it had one."""
        return Collections(self.home).revoke_token(name)
