"""An import's report counts each file that it left, in one note for each reason."""

from memport.adapters.importers.reading import Reading

NOW = "2026-01-01T00:00:00.000Z"


def test_files_left_for_one_reason_share_a_note_that_names_the_first():
    reading = Reading.of_another_tool(NOW)
    part = reading.part()
    reading.leave("build/", "ignored by git")
    reading.leave("a.log", "ignored by git")
    for number in range(1_200):
        (part if number else reading).leave(f"{number}.png", "not Markdown")
    reading.take(part, None)

    reading.note_files_left()

    assert reading.left_out == 1_202
    assert reading.notes == [
        "Skipped 1 file and 1 folder (ignored by git): build/, a.log",
        "Skipped 1,200 files (not Markdown): 0.png, 1.png, 2.png and 1,197 more",
    ]


def test_an_import_that_finds_nothing_says_what_it_left():
    reading = Reading.of_another_tool(NOW)
    reading.leave("a.png", "not Markdown")

    assert str(reading.nothing_found("No notes.")) == "No notes.\nSkipped 1 file (not Markdown): a.png"
