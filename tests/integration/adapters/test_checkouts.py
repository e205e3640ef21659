"""Finding the project, in repositories that git made."""

import shutil

import pytest

from memport.adapters.git.checkouts import checkout_at
from tests.support.repositories import clone, git, repository

URL, SHOP = "https://me:s3cret@example.com/Acme/shop.git", "example.com/acme/shop"
STORE_URL, STORE = "git@example.com:acme/store.git", "example.com/acme/store"


@pytest.fixture
def at(tmp_path):
    return lambda folder: checkout_at(folder, tmp_path / "data")


def given_up(checkout):
    """The former names that are remotes, each with whether it is shared."""
    return {one.name: one.is_shared for one in checkout.former if one.name.startswith("example")}


def test_every_clone_worktree_and_subfolder_is_one_project(tmp_path, at):
    shop = repository(tmp_path / "shop", URL, {"src/deep/a.py": ""})
    git(shop, "worktree", "add", "-q", tmp_path / "fix")
    (tmp_path / "link").symlink_to(shop / "src")
    clones = [clone(shop, tmp_path / "other", "git@example.com:acme/shop"), clone(shop, tmp_path / "of a folder")]
    folders = [shop, shop / "src/deep", shop / "gone", tmp_path / "fix/src", tmp_path / "link", *clones]
    assert {at(folder).project for folder in folders} == {SHOP}
    assert at(tmp_path) is None
    assert not any(b"s3cret" in path.read_bytes() for path in (tmp_path / "data/projects").iterdir())


def test_the_empty_git_folder_of_a_sandbox_makes_no_repository(tmp_path, at):
    shop = repository(tmp_path / "shop", URL, {"web/a.py": ""})
    for folder in (shop / "web", tmp_path):
        (folder / ".git").mkdir()
    assert at(shop / "web").project == SHOP and at(tmp_path) is None


def test_two_folders_of_one_name_and_a_submodule_are_projects_of_their_own(tmp_path, at):
    one, other = (repository(tmp_path / parent / "api") for parent in ("one", "other"))
    git(one, "-c", "protocol.file.allow=always", "submodule", "add", "-q", repository(tmp_path / "shop", URL), "lib")
    assert [at(folder).project for folder in (one, other, one / "lib")] == [
        git(one, "rev-parse", "HEAD"),
        git(other, "rev-parse", "HEAD"),
        SHOP,
    ]


def test_a_repository_remembers_its_path_and_first_commit_as_it_grows(tmp_path, at):
    shop = repository(tmp_path / "shop", commit=False)
    assert at(shop).project == str(shop)
    git(shop, "commit", "--allow-empty", "-m", "first")
    first = git(shop, "rev-parse", "HEAD")
    assert (at(shop).project, [one.name for one in at(shop).former]) == (first, [str(shop)])
    git(shop, "commit", "--allow-empty", "--amend", "-m", "reworded")
    shop = shop.rename(tmp_path / "moved")
    assert at(shop).project == first
    git(shop, "remote", "add", "origin", URL)
    assert at(shop).project == SHOP
    assert {one.name: one.is_shared for one in at(shop).former} == {str(tmp_path / "shop"): False, first: False}


def test_a_renamed_remote_is_given_up_even_if_the_clone_has_moved_or_another_sees_it_first(tmp_path, at):
    shop = repository(tmp_path / "shop", URL)
    at(shop)
    git(shop, "remote", "set-url", "origin", STORE_URL)
    assert given_up(at(clone(shop, tmp_path / "fresh", STORE_URL))) == {SHOP: False}
    assert given_up(at(shop.rename(tmp_path / "moved"))) == {SHOP: False}
    git(tmp_path / "moved", "remote", "rename", "origin", "github")
    assert at(tmp_path / "moved").project == STORE


def test_a_name_is_shared_until_the_last_clone_leaves_it(tmp_path, at):
    one = repository(tmp_path / "one", URL)
    other = clone(one, tmp_path / "other", URL)
    at(one), at(other)
    for folder, is_shared in ((one, True), (other, False)):
        git(folder, "remote", "set-url", "origin", STORE_URL)
        assert given_up(at(folder)) == {SHOP: is_shared}


@pytest.mark.parametrize("change", [["remove", "origin"], ["rename", "origin", "upstream"]])
def test_a_remote_that_is_removed_or_kept_as_the_upstream_is_not_renamed(change, tmp_path, at):
    shop = repository(tmp_path / "shop", URL)
    at(shop)
    git(shop, "remote", *change)
    if "upstream" in change:
        git(shop, "remote", "add", "origin", STORE_URL)
    assert given_up(at(shop)) == {SHOP: True}


def test_projects_from_one_template_have_no_claim_on_each_other(tmp_path, at):
    template = repository(tmp_path / "template")
    first = at(template).project
    one = clone(template, tmp_path / "one", URL)
    assert first not in [former.name for former in at(one).former]
    copy = shutil.copytree(one, tmp_path / "copy")
    git(copy, "remote", "set-url", "origin", STORE_URL)
    assert at(copy).former == ()


@pytest.mark.parametrize("has_description", [True, False])
def test_another_repository_at_the_same_path_inherits_nothing(has_description, tmp_path, at):
    for number, url in enumerate((URL, STORE_URL)):
        folder = clone(repository(tmp_path / f"source{number}"), tmp_path / "api", url)
        if not has_description:
            (folder / ".git/description").unlink()
        checkout = at(folder)
        shutil.rmtree(folder)
    assert (checkout.project, [one.name for one in checkout.former]) == (
        STORE,
        [git(tmp_path / "source1", "rev-parse", "HEAD")],
    )


def test_an_orphan_branch_changes_nothing(tmp_path, at, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    shop = repository(tmp_path / "shop")
    first = git(shop, "rev-parse", "HEAD")
    monkeypatch.delenv("GIT_COMMITTER_DATE")
    git(shop, "checkout", "-q", "--orphan", "pages")
    git(shop, "commit", "--allow-empty", "-m", "pages")
    assert at(shop).project == first


def test_a_shorthand_for_a_host_is_spelled_out(tmp_path, at):
    shop = repository(tmp_path / "shop", "work:acme/shop")
    git(shop, "config", "url.https://me:s3cret@example.com/.insteadOf", "work:")
    assert at(shop).project == SHOP


@pytest.mark.parametrize(
    "config",
    [
        '\ufeff[core]\r\n[remote "origin"]\r\n\turl = https://example.com/acme/shop\r\n',
        '[remote "fork"]\nurl=git@example.com:me/shop\n'
        '[Remote "origin"]\n# url = x:y\n URL = "git@example.com:acme/shop" ; new\n',
        '[remote "origin"]\npushurl = git@example.org:x/y\nurl = git@example.com:acme/shop\n'
        '[submodule "a"]\nurl = a.b:c\n',
    ],
)
def test_a_config_that_was_edited_by_hand_reads_as_git_reads_it(config, tmp_path, at):
    shop = repository(tmp_path / "shop")
    (shop / ".git/config").write_bytes(config.encode())
    assert git(shop, "config", "remote.origin.url").endswith("acme/shop")
    assert at(shop).project == SHOP


def test_dotfiles_in_the_home_folder_do_not_hold_all_below_it(tmp_path, at, monkeypatch):
    monkeypatch.setenv("HOME", str(home := repository(tmp_path / "home", URL)))
    assert (at(home).project, at(home / "notes")) == (SHOP, None)


def test_a_damaged_or_unwritable_memory_of_clones_costs_only_time(tmp_path, at):
    shop = repository(tmp_path / "shop", URL)
    at(shop)
    for text in ("", "{}", "[1]", "[[1, 2, 3]]", "null"):
        next((tmp_path / "data/projects").iterdir()).write_text(text)
        assert at(shop).project == SHOP
    assert checkout_at(shop, shop / ".git/config").project == SHOP
