"""Something wrong with the folder, which a person should mend."""

import hashlib

from engine.documents.access import Access
from engine.documents.model import Record


class Problem(Record):
    """`text` names the file, so it needs `access`. Where no rule says who may know of it, only supervisors may."""

    text: str
    access: Access = Access()
    for_supervisors: bool = False

    @property
    def key(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()
