"""A folder's note that it holds one project. This is a stored format."""

from attrs import frozen

from memport.adapters.formats import strict
from memport.adapters.sync.folder import layout
from memport.adapters.sync.folder.disk import Disk
from memport.domain.model import projects
from memport.domain.model.errors import InvalidInput
from memport.domain.model.names import digest
from memport.ports import codec


@frozen
class FolderScope:
    # The names that the project has had, the latest last, or `everywhere`.
    names: tuple[str, ...]
    # Set if it is the project of the repository that holds the folder: that one's first commit, or empty.
    repository: str | None = None


@frozen
class _Note:
    project: str
    repository: str | None = None


def read_scope(disk: Disk) -> FolderScope | None:
    """None for a folder of a whole library, and for a new one."""
    notes = []
    try:
        for data in disk.read_all(layout.PROJECT):
            notes.append(note := strict.structure(codec.from_json(data), _Note))
            if projects.label(projects.stored_name(note.project)) != note.project:
                raise ValueError(note.project)
    except (OSError, ValueError, InvalidInput):
        raise InvalidInput(
            f"{disk.root / layout.PROJECT} says which project the folder holds, and cannot be read. Have the drive "
            "download it, or put it back as it was. Nothing was changed."
        ) from None
    return FolderScope(tuple(dict.fromkeys(one.project for one in notes)), notes[-1].repository) if notes else None


def missing_files(disk: Disk, scope: FolderScope) -> dict[str, str]:
    """By path, the notes that the folder lacks. Two people who add the same name add the same file."""
    noted = read_scope(disk)
    return {
        f"{layout.PROJECT}/{place:03}-{digest(name)[:8]}.json": codec.to_json(
            strict.unstructure(_Note(name, scope.repository), omit_defaults=True)
        ).decode()
        + "\n"
        for place, name in enumerate(scope.names, 1)
        if not (noted and name in noted.names)
    }
