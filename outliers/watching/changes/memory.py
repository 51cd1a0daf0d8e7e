"""What has been learned about one page."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, NamedTuple

FORMAT_VERSION = 1
MIN_NOISE_EVIDENCE = 10
"""The evidence, from changes on visits in a row, at which a slot's changes are held back."""
STRONG_EVIDENCE, WEAK_EVIDENCE = 5, 2
"""What one change adds to it."""
MAX_QUIET_VISITS = 20
"""Visits without a change, after which a slot counts as content again."""
MAX_SLOTS = 500
MAX_DROPPED = 200
_STORED_NAMES = {"slots": "habits"}

Fall = Literal["slip", "plunge"]
"""A number fell a little, as a price does, or a lot, as a random number does."""


class SlotEvidence(NamedTuple):
    evidence: int
    last_visit: int


@dataclass(frozen=True)
class Memory:
    """A slot is one spot on the page, such as the second number of a certain sentence."""

    visits: int = 0
    slots: Mapping[str, SlotEvidence] = field(default_factory=dict)
    """The slots that changed lately."""
    falls: Mapping[str, Fall] = field(default_factory=dict)
    """The slots whose number has fallen, and so is no counter. One that plunges is random."""
    topic_kept: float = 1.0
    """The share of its key terms that the page usually keeps through a change."""
    dropped: tuple[str, ...] = ()
    """Fingerprints of lines lately removed. One that comes back was not pushed here."""

    def is_noise(self, slot: str) -> bool:
        return slot in self.slots and self.slots[slot].evidence >= MIN_NOISE_EVIDENCE

    def after_quiet_visit(self) -> "Memory":
        return self.after_visit({}, {}, ())

    def after_visit(
        self, noise_evidence: Mapping[str, int], falls: Mapping[str, Fall], dropped: Iterable[str]
    ) -> "Memory":
        visit = self.visits + 1
        slots = {
            slot: evidence
            for slot, evidence in self.slots.items()
            if self.is_noise(slot) and visit - evidence.last_visit < MAX_QUIET_VISITS
            if falls.get(slot) != "slip"
        }
        for slot, weight in sorted(noise_evidence.items()):
            earlier = self.slots[slot].evidence if slot in self.slots else 0
            slots[slot] = SlotEvidence(min(earlier + weight, MIN_NOISE_EVIDENCE), visit)
        surest = sorted(slots.items(), key=lambda item: item[1], reverse=True)
        return replace(
            self,
            visits=visit,
            slots=dict(surest[:MAX_SLOTS]),
            falls=dict([*self.falls.items(), *falls.items()][-MAX_SLOTS:]),
            dropped=tuple(dict.fromkeys([*dropped, *self.dropped]))[:MAX_DROPPED],
        )

    def to_json(self) -> str:
        fields = {_STORED_NAMES.get(name, name): value for name, value in asdict(self).items()}
        return json.dumps({"version": FORMAT_VERSION, **fields}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Memory":
        """All of it can be learned again, so a memory in another format is an empty one."""
        fields = json.loads(text)
        if fields.pop("version") != FORMAT_VERSION:
            return cls()
        slots = {slot: SlotEvidence(*stored) for slot, stored in fields["habits"].items()}
        dropped = tuple(fields["dropped"])
        return cls(fields["visits"], slots, fields["falls"], fields["topic_kept"], dropped)
