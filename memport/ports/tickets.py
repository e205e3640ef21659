"""An optional capability of a control store: what invitations, connected apps and a shared throttle need."""

from typing import Protocol, runtime_checkable

from memport.domain.model.accounts import Ticket
from memport.ports.store import ControlStore, Table


@runtime_checkable
class KeepsTickets(Protocol):
    @property
    def tickets(self) -> Table[Ticket]:
        """Its `commit` puts and deletes tickets as it does the accounts' other rows."""


def tickets_of(control: ControlStore) -> Table[Ticket] | None:
    """None on a driver without the capability, which is never given a ticket."""
    return control.tickets if isinstance(control, KeepsTickets) else None
