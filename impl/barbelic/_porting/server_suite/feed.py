"""Checks on the change feed."""

from barbelic._porting.server_suite.user import ApiUser, answer, content, expect, outcome
from barbelic._save.server import MAX_PAGE_RECORDS
from barbelic_contracts import MAX_NOTE_LENGTH


def order(user: ApiUser, _: ApiUser) -> None:
    """The feed gives each record once, whole, in the order of its last write."""
    start = user.feed_end()
    edited, plan = user.save(user.create()), user.save(user.create("plan"))
    others = [user.save(user.create()) for _ in range(3)]
    user.save(user.edit(edited))
    wanted = [user.detail(plan, "plan"), *map(user.detail, [*others, edited])]
    expect(user.listed_after(start), list(map(answer, wanted)), "the items")


def deletes(user: ApiUser, _: ApiUser) -> None:
    """A deleted record is listed under `deleted`, with its revision and without its content."""
    created = user.save(user.create())
    start = user.feed_end()
    user.save(user.delete(created))
    page = user.page(start)
    listed = [[each["sessionId"], each["revision"]] for each in page["deleted"]]
    expect([page["items"], listed], [[], [[created["sessionId"], 2]]], "items and deleted")


def pages(user: ApiUser, _: ApiUser) -> None:
    """A page holds p_limit records, deleted ones included, and `next` loses and repeats none."""
    start = user.feed_end()
    made = [user.save(user.create()) for _ in range(4)]
    user.save(user.delete(made[0]))
    got = [
        [[each["sessionId"] for each in (*page["items"], *page["deleted"])], page["more"]]
        for page in user.pages(start, limit=2)
    ]
    first, second, third, fourth = (each["sessionId"] for each in made)
    expect(got, [[[second, third], True], [[fourth, first], False]], "each page's ids and more")


def end(user: ApiUser, _: ApiUser) -> None:
    """The feed ends at the newest receipt's generation, and an empty page keeps its cursor."""
    newest = user.save(user.create())["statsGeneration"]
    expect(user.feed_end(), newest, "the last page's next")
    page = user.page(newest)
    got = [page[name] for name in ("items", "deleted", "next", "more")]
    expect(got, [[], [], newest, False], "items, deleted, next and more")


def large_pages(user: ApiUser, _: ApiUser) -> None:
    """A page ends early at 4 MiB of content."""
    start, megabyte = user.feed_end(), content(*[{"note": "n" * MAX_NOTE_LENGTH}] * 100)
    for _number in range(5):
        user.save(user.create(value=megabyte))
    expect([len(page["items"]) for page in user.pages(start)], [4, 1], "the items on each page")


def bad_arguments(user: ApiUser, _: ApiUser) -> None:
    """A negative cursor, or a limit outside 1 to 500, is LG422."""
    start = user.feed_end()
    for after, limit in ((-1, 1), (start, 0), (start, MAX_PAGE_RECORDS + 1)):
        reply = user.call("list_sessions_v5", p_after=after, p_limit=limit)
        expect(outcome(reply), "LG422", f"p_after {after} with p_limit {limit}")
