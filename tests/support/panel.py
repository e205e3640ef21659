"""A daemon that requires keys, and an admin's browser without the browser."""

import html
import re

PASSWORD = "correct horse"
SETTINGS = {"auth": "required", "admin_user": "root", "admin_password": PASSWORD}


def csrf_of(response):
    return re.search(r'name="csrf" value="([^"]+)"', response.text)[1]


def text_of(response):
    return " ".join(html.unescape(re.sub("<[^>]+>", "", response.text)).split())


def hidden_fields(response, action):
    """Those of the page's first form with that action."""
    body = re.search(rf'method="post" action="{action}[?"].*?</form>', response.text, re.DOTALL)[0]
    return {name: html.unescape(value) for name, value in re.findall(r'"hidden" name="(\w+)" value="(.*?)"', body)}


def sign_in(http, name="root", password=PASSWORD, **options):
    return http.post(
        "/admin/login", data={"name": name, "password": password, "csrf": csrf_of(http.get("/admin/login"))}, **options
    )


class Panel:
    def __init__(self, daemon, name="root"):
        self.daemon, self.http = daemon, daemon.http()
        assert sign_in(self.http, name).status_code == 303
        self.csrf = csrf_of(self.http.get("/admin/password"))

    def post(self, action, **form):
        # Only a box that the form showed counts as unticked.
        form |= dict.fromkeys(("shown_disabled", "shown_is_admin"), "") if action == "users/change" else {}
        return self.http.post(f"/admin/{action}", data={"csrf": self.csrf, **form})

    def do(self, action, **form):
        response = self.post(action, **form)
        assert response.status_code in (200, 303), response.text
        return response

    def follow(self, action, **form):
        """The page that the form leads to."""
        return self.http.get(self.do(action, **form).headers["location"])

    def key(self, user):
        return re.search(r"mp_[0-9a-f]{16}_[\w-]{43}", self.follow("keys/issue", user=user).text)[0]

    def invite(self, user):
        """Returns the link, from its path on."""
        return re.search(r"/admin/invitation\?token=\w+", self.follow("invitations/make", user=user).text)[0]

    def give_password(self, user):
        """Lets a member sign in, with `PASSWORD`."""
        link = self.invite(user)
        with self.daemon.http() as http:
            form = {"password": PASSWORD, "again": PASSWORD, "csrf": csrf_of(http.get(link))}
            assert http.post(link, data=form).status_code == 303

    def member(self, user, **levels):
        """Adds a user with grants, and returns their key."""
        self.do("users/add", user=user, level="read-write")
        for workspace, level in levels.items():
            self.do("grants/set", user=user, workspace=workspace, level=level)
        return self.key(user)
