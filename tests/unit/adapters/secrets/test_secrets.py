"""Every key here is made up as the test runs, so that no scanner finds one in the repository."""

import base64
import json
import random
import string

import pytest

from memport.adapters.secrets import find_all, mask
from tests.support.parts import ROOT, SAMPLES


def kinds_in(text):
    return list(dict.fromkeys(found.kind for found in find_all(text)))


def made_up(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def encoded(text):
    return base64.b64encode(text.encode()).decode()


HEX = "0123456789abcdef"
KEYS = [
    ("an AWS access key", "AK" + "IA" + made_up(16, string.ascii_uppercase)),
    ("an Artifactory token", "AK" + "C" + made_up(70)),
    ("an Azure storage key", made_up(86) + "=="),
    ("a Discord token", f"M{made_up(23)}.{made_up(6)}.{made_up(38)}"),
    ("a GitHub token", "gh" + "p_" + made_up(36)),
    ("a GitHub token", "github_" + f"pat_{made_up(22)}_{made_up(59)}"),
    ("a JSON web token", ".".join(encoded(part).rstrip("=") for part in ('{"alg":"HS256"}', '{"a":1}', made_up(30)))),
    ("a Mailchimp key", made_up(32, HEX) + "-us" + "12"),
    ("an npm token", "np" + "m_" + made_up(36)),
    ("a SendGrid key", f"SG.{made_up(22)}.{made_up(43)}"),
    ("a Slack token", "xo" + f"xb-{made_up(12, string.digits)}-{made_up(13, string.digits)}-{made_up(24)}"),
    ("a Slack token", "https://hooks." + f"slack.com/services/T{made_up(8)}/B{made_up(9)}/{made_up(24)}"),
    ("a Square secret", "sq0" + "csp-" + made_up(43)),
    ("a Stripe key", "sk_" + "live_" + made_up(99)),
    ("a Twilio key", "S" + "K" + made_up(32, HEX)),
    ("an Anthropic key", "sk-" + f"ant-api03-{made_up(40)}_{made_up(50)}-AA"),
    ("an OpenAI key", "sk-" + f"proj-{made_up(70)}_{made_up(80)}"),
    ("an API key", "sk-" + made_up(48)),
    ("a Google API key", "AI" + "za" + made_up(35)),
    ("a Google OAuth secret", "GOC" + "SPX-" + made_up(28)),
    ("a GitLab token", "gl" + "pat-" + made_up(20)),
    ("a PyPI token", "pypi-" + "AgE" + made_up(120)),
    ("a Hugging Face token", "hf" + "_" + made_up(34)),
    ("a mem-port key", f"mp_{made_up(16, HEX)}_{made_up(43)}"),
]


@pytest.mark.parametrize(("kind", "key"), KEYS, ids=[kind for kind, _ in KEYS])
def test_a_key_is_known_by_its_shape_and_masked_whole(kind, key):
    for around in ("{}", "Use {}.", '{{"k":"{}"}}', "API_KEY={} make", "密钥是{}。", "`{}`, then"):
        assert mask(around.format(key)) == around.format("[masked]")
        assert kinds_in(around.format(key)) == [kind]


@pytest.mark.parametrize(
    ("around", "value"),
    [
        ("my password is {}", "hunter2"),
        ("The password for the staging database is {}. Keep it.", "Tr0ub4dor&3"),
        ('the passphrase is "{}"', "correct horse battery staple"),
        ("I changed the password to {}, sorry", "s3cret!x"),
        ("**Password:** {}", "hunter2"),
        ("DB_PASSWORD={}\nDB_HOST=db", "swordfish"),
        ("PGPASSWORD={} psql", "a,b9;x"),
        ("  POSTGRES_PASSWORD: {}\n", "swordfish"),
        ("Server=db;Password={};Database=app", "swordfish"),
        ('{{"password": "{}"}}', "sword fish"),
        ('{{\\"password\\": \\"{}\\"}}', "swordfish"),
        ("connect(password='{}')", "swordfish"),
        ("tool --password={} -v", "swordfish"),
        ("tool --password {} -v", "hunter2"),
        ("mysql -u root -p{} app", "swordfish"),
        ("curl -s \\\n -u admin:{} localhost", "swordfish"),
        ("postgres://app:{}@db:5432/app", "p@ss!word"),
        ("redis://:{}@cache", "swordfish"),
        ("Authorization: Bearer {}", made_up(32)),
        ("Authorization: Basic {}", encoded("admin:swordfish")),
        ("Authorization: Token {}", made_up(40, HEX)),
        ("aws_secret_access_key = {}", f"{made_up(20)}/{made_up(19)}"),
        ("GET /a?access_token={}&page=2", made_up(30)),
        ("JWT_SECRET={}", "verylongsecretwords"),
        ("MAPS_KEY={}", made_up(30)),
        ("The API key is {}.", made_up(32, HEX)),
        ("CREATE USER app WITH PASSWORD '{}';", "swordfish"),
        ("CREATE USER app IDENTIFIED BY '{}';", "swordfish"),
        ("docker login -u ci -p {} registry.example.com", "swordfish"),
        ("<server><password>{}</password></server>", "swordfish"),
        ("machine example.com login ci password {}\n", "swordfish"),
        ("- name: DB_PASSWORD\n  value: {}\n", "swordfish"),
        ("My password is {}.", "swordfish"),
        ("vault login --token {}", made_up(24)),
    ],
    ids=lambda value: value if "{" in value else "",
)
def test_a_secret_is_known_by_the_words_before_it(around, value):
    masked = mask(around.format(value))
    assert masked == around.format("[masked]")
    assert len(kinds_in(around.format(value))) == 1
    assert kinds_in(masked) == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\\n", " ", "\n    "])
def test_a_private_key_is_masked_whole_even_if_cut_short(line_end):
    armour = "RSA PRIVATE" + " KEY-----"
    lines = [f"-----BEGIN {armour}", "Proc-Type: 4,ENCRYPTED"][: 1 if line_end == " " else 2]
    lines += [made_up(64), made_up(63) + "+", "Ab==", f"-----END {armour}"]
    assert mask(f"Here: {line_end.join(lines)} Thanks.") == "Here: [masked] Thanks."
    assert mask(f"Here: {line_end.join(lines[:-2])}") == "Here: [masked]"
    assert kinds_in(f"The file starts with -----BEGIN {armour} and is in the vault.") == []


@pytest.mark.parametrize(
    "text",
    [
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8, see 123e4567-e89b-12d3-a456-426614174000",
        f"The token is memory:{made_up(20, HEX)}",
        'password = os.environ["DB_PASSWORD"]',
        "connect(password=password, token=self.token2)",
        "password = getpass()",
        "password = self.config.password",
        "The password is wrong. The password was rotated.",
        "docker run -p 3306:3306 mysql:8 && mkdir -p logs",
        "password: str | None = None",
        "secret: Optional[str]",
        "Authorization: Bearer $TOKEN",
        "API_KEY=<your-key>",
        "API_KEY=your_api_key_here",
        "TOKEN=${{ secrets.TOKEN }}",
        "PASSWORD=$(cat file)",
        "postgres://app:${PASSWORD}@db, or postgres://user:password@host",
        "ssh://git@host:22/a and http://localhost:8080/@me",
        "The password is stored in the vault.",
        "The password is SHA-256 hashed, and the token is base64-encoded.",
        "The password is `DB_PASSWORD`.",
        "password: !secret camera_password",
        "max_tokens=128000, and PWD=/srv/app2",
        "Basic authentication, not bearer tokens",
        "docker run -u 1000:1000 -p8080:80 app",
        "sk-learn-compatible-estimators-and-pipelines",
        "sk-" + "ant-" + "x" * 40,
    ],
)
def test_these_are_no_secrets(text):
    assert (kinds_in(text), mask(text)) == ([], text)


def test_the_benchmark_library_raises_no_alarm():
    library = json.loads((ROOT / "benchmarks/mixed/library.json").read_text("utf-8"))
    assert kinds_in(json.dumps(library, indent=1, ensure_ascii=False)) == []


def test_a_secret_is_found_after_a_long_text_that_almost_matches():
    near_misses = (
        "eyJ",
        "password is ",
        "://a:",
        "login(",
        " -p",
        "password\n",
        "a:1234:",
        'token="',
        "-----BEGIN PRIVATE" + " KEY-----\n",
    )
    text = "\n\n".join(piece * (30_000 // len(piece)) for piece in near_misses)
    assert mask(f"{text}\n\nMy password is hunter2") == f"{text}\n\nMy password is [masked]"


GATHERED = json.loads((SAMPLES / "passwords.json").read_text("utf-8"))


def test_the_ways_in_which_tools_take_a_password_are_masked():
    def shows(one):
        """Any four of its characters in a row, which the text does not hold elsewhere."""
        pieces = (one["secret"][at : at + 4] for at in range(len(one["secret"]) - 3))
        return any(
            piece in mask(one["text"]) for piece in pieces if piece not in one["text"].replace(one["secret"], "")
        )

    assert [one["tool"] for one in GATHERED["passwords"] if shows(one)] == []


def test_ordinary_records_are_left_as_they_are():
    assert [text for text in GATHERED["ordinary"] if mask(text) != text] == []
