"""What the words of two records decide, however close their vectors are."""

import pytest

from memport.adapters.index.terms import StemmingAnalyzer
from memport.domain.services.tidying.pairs import Near
from memport.domain.services.tidying.statements import Judge
from memport.domain.services.tidying.wording import Reader
from memport.ports import Memory, Skill


def verdict(old, new, subjects=None, record_type=Memory, rest=1):
    """`subjects` is how alike their subjects are. `rest` stands in for the model's opinion of any other words."""
    subject = {"subject": "the matter"} if subjects else {}
    older, newer = (
        record_type(id=str(at), created_at=str(at), updated_at=str(at), **subject | fields)
        for at, fields in enumerate({"content": one} if isinstance(one, str) else one for one in (old, new))
    )
    judge, near = Judge(Reader(StemmingAnalyzer(), set()), lambda *_: rest), Near(older, 0.95, subjects)
    if judge.duplicates([newer], {newer.id: [near]}):
        return "duplicate"
    return judge.why_outdated(older, newer, near)


def pairs(text):
    return [line.strip().split(" | ") for line in text.strip().splitlines()]


@pytest.mark.parametrize(
    ("one", "other"),
    pairs("""
    Deploy the api before the worker | Deploy the worker before the api
    Deploy the api before the worker | Deploy the api after the worker
    Deploy the api before the worker | The worker is deployed before the api
    The router calls the planner | The planner calls the router
    The router calls the planner | The router is called by the planner
    The web app depends on the queue | The queue relies on the web app
    Alice is Bob's manager | Bob is Alice's manager
    I review their code | They review my code
    Copy assets from the CDN to the archive | Copy assets to the CDN from the archive
    Use tabs, not spaces | Use spaces, not tabs
    Prefer composition over inheritance | Prefer inheritance over composition
    Mock the database in tests | Don\u2019t mock the database in tests
    Mock the clock, and never the database | Never mock the clock, and mock the database
    Run the seed script on deploy | Skip the seed script on deploy
    The cache is safe to clear | The cache is unsafe to clear
    Reviewers must run the tests | Reviewers may run the tests
    A release needs Ann and Ben | A release needs Ann or Ben
    Round the tax up | Round the tax down
    Merging needs two approvals | Merging needs three approvals
    The least is 2, the most 10 and the default 2 | The least is 2, the most 10 and the default 10
    The export is sent monthly | Payroll gets the export every week
    The learning rate is 3e-4 | The learning rate is 3e-5
    The firewall blocks SSH | SSH is allowed by the firewall
    Audit rows are immutable | An audit entry can be corrected later
    Codes can be stacked on an order | Only one code is accepted per order
    Never overwrite `.last-port` in the port fallback | The port fallback must never overwrite `.last-token`
    Alice approves all deploys | Bob signs off on whatever we ship
    The Pixel 6 is in the drawer | The Pixel 6a is in the drawer
    The timeout is 30s | The timeout is 30m
    The offset is 5 | The offset is -5
    Poll the feed every 5 minutes | Poll the feed for 5 minutes
    The pool has from 2 to 10 workers | The pool has from 10 to 2 workers
    Alert when load > 5 | Alert when load < 5
    Stage it with git add . | Stage it with git add *
    Releases go out on Tuesday | Releases go out on Thursday
    The parser is written in C | The parser is written in C++
    Alice approves the deploys | Bob approves the deploys
    Backups are encrypted | Backups are encrypted in staging
    Der Dienst nutzt den Cache | Der Dienst nutzt den Cache nie
    服务使用缓存 | 服务不使用缓存
    """),
)
@pytest.mark.parametrize("subjects", [None, 1])
def test_never_duplicates(one, other, subjects):
    assert "duplicate" not in (verdict(one, other, subjects), verdict(other, one, subjects))


@pytest.mark.parametrize(
    ("one", "other"),
    pairs("""
    Don't use wildcard imports. | do not use wildcard imports
    Merging needs two approvals | Merging requires 2 approvals
    The year ends on 31 March | The year ends on March 31st
    The worker signs the receipts | Receipts are signed by the worker
    Read from the replica, not the primary | Read from the replica rather than the primary
    Lint and test before pushing | Test and lint before pushing
    Stand-up notes are in the prod repo | Standup notes live in the production repository
    Acme's fiscal year starts on 1 February | ACME's fiscal year starts on February 1
    Results are cached for five minutes | The cache keeps results for 5 min
    Pushes are sent through Firebase Cloud Messaging | We send pushes through FCM
    Both apps use the Kotlin Multiplatform module | Both apps use the KMP module
    The app runs on k8s | The app runs on Kubernetes
    The office network blocks outbound SSH | Outbound SSH doesn't get through on the office network
    Der Dienst nutzt den Cache. | der Dienst nutzt den Cache
    """),
)
def test_duplicates(one, other):
    assert verdict(one, other) == verdict(other, one) == "duplicate"


@pytest.mark.parametrize(
    ("old", "new", "why"),
    pairs("""
    Sessions time out after 30 minutes | Sessions time out after 8 hours | another figure
    Releases go out on Tuesdays | Releases go out on Thursdays | another figure or date
    Hotfixes can be pushed to main | Hotfixes must not be pushed to main | the opposite
    Auto-merge is enabled for bots | Auto-merge is disabled for bots | the opposite
    The site is styled with Sass | The site is styled with Tailwind | something else
    Lena owns the pipeline | Omar owns the pipeline | something else
    The queue is RabbitMQ | We replaced RabbitMQ with NATS | gives up
    The docs are in Confluence | The docs have moved to Notion | a change
    I live in Leeds | We moved house and are settled in Sheffield | a change
    The login test is still flaky | Fixed the flaky login test | done
    """),
)
def test_a_change_says_why(old, new, why):
    assert why in verdict(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    pairs("""
    The billing service is written in Go | The billing service is deployed in Frankfurt
    The billing service is written in Go | The billing service now runs on Kubernetes
    The gateway is hosted on Fly.io | The gateway now logs request IDs
    The auth service uses Redis for sessions | The auth service uses Postgres for accounts
    The suite runs with 4 workers | The suite runs with 2 retries
    Thumbnails are 256 pixels wide | Thumbnails are cached for 7 days
    Backups are kept for 35 days in production | Backups are kept for 3 days in staging
    Product pages expire after 60 seconds | Category pages expire after 600 seconds
    Invoices are due in 30 days | Reseller invoices are due in 60 days
    Payouts are made on Fridays | Payout statements are emailed on Mondays
    The billing service is written in Go | The billing service moved to Kubernetes
    Room 12 has a projector | Room 14 has a projector
    Maria is on the data team | Jonas is on the data team
    The importer supports CSV | The importer supports Parquet
    Die Sicherung bleibt 35 Tage in der Produktion | Die Sicherung bleibt 3 Tage in der Abnahme
    Varmuuskopio tuotanto säilyy 35 päivää | Varmuuskopio testaus säilyy 3 päivää
    """),
)
def test_two_that_can_both_be_true_give_nothing(old, new):
    assert verdict(old, new) is None


def test_subjects_join_what_words_do_not_and_part_what_vectors_do_not():
    def stating(content, subject):
        return {"content": content, "subject": subject}

    phones = stating("My phone is a Pixel", "phone"), stating("Got an iPhone", "phone")
    assert verdict(*phones) is None and "same subject" in verdict(*phones, 1)
    facts = (stating(f"The billing service {fact}", "billing service") for fact in ("is written in Go", "runs on Fly"))
    assert verdict(*facts, 1) is None
    first = stating("The first reminder goes out after 3 days", "first reminder timing")
    final = stating("We wait 21 days with the final reminder", "final reminder timing")
    assert verdict(first, final, 1, rest=0.35) is None


@pytest.mark.parametrize(
    ("old", "new", "why"),
    pairs("""
    Crash reports go to Bugsnag | Sentry collects all our crashes | something else
    Discount codes can be stacked on one order | Only one discount code is accepted per order | the opposite
    Deploys need a manual approval | Every merge deploys by itself, with no approval step | the opposite
    Renew the certificate by hand | A job renews the certificate automatically | the opposite
    The table is rebuilt from scratch | Converted the table to an incremental model | a change
    """),
)
def test_on_one_subject_a_change_may_be_in_other_words(old, new, why):
    assert why in verdict(old, new, subjects=1, rest=0)


@pytest.mark.parametrize("text", ["***", "Go", "5"])
def test_a_text_may_have_next_to_no_words(text):
    assert verdict(text, "It is in the wiki", subjects=1) is verdict("It is in the wiki", text, subjects=1) is None


def test_a_task_is_finished_by_a_fact_in_the_past_tense():
    task = {"content": "Write the migration guide", "memory_type": "task"}
    assert "done" in verdict(task, "The migration guide is published")
    assert verdict(task, task | {"content": "The migration guide is to be written"}) == "duplicate"


STEPS = "Build the image, push it to the registry, and watch the rollout. "


@pytest.mark.parametrize("steps", [STEPS, STEPS * 20], ids=["short", "long"])
def test_skills_with_the_same_steps_are_duplicates_only_if_they_are_for_the_same(steps):
    def of(*skills):
        fields = ({"name": name, "description": what, "content": steps + more} for name, what, more in skills)
        return verdict(*fields, record_type=Skill, rest=0.3)

    api = ("ship-api", "Ship the api", "")
    assert of(api, ("release", "Ship the api", "")) == of(api, ("release", "Ship the api", "Then relax")) == "duplicate"
    assert of(api, ("ship-worker", "Ship the worker", "")) is None
    assert of(api, ("release", "Ship the api", "Never on a Friday")) is None
    assert of(("ship-staging", "Ship it", ""), ("ship-prod", "Ship it", "")) is None
