from memport.entrypoints.presenters.stages import Stages, sparse_lines


def test_each_stage_has_its_own_time_left_by_its_latest_pace():
    steps = [
        (0, "Reading files", 0, "Reading files: 0 of 1,000"),
        (10, "Reading files", 250, "Reading files: 250 of 1,000, about 30 seconds left"),
        (20, "Embedding", 0, "Embedding: 0 of 1,000"),
        (22, "Embedding", 400, "Embedding: 400 of 1,000, about 5 seconds left"),
        (82, "Embedding", 500, "Embedding: 500 of 1,000, about 5 minutes left"),
        (90, "Embedding", 1_000, "Embedding: 1,000 of 1,000"),
    ]
    stages = Stages(iter(step[0] for step in steps).__next__)
    assert [stages.line(stage, done, 1_000) for _, stage, done, _ in steps] == [step[3] for step in steps]


def test_quick_work_writes_no_line_and_long_work_few():
    now, lines = [0], []
    show = sparse_lines(lines.append, 2, 30, lambda: now[0])
    show("Reading files", 0, 600)
    assert lines == []
    for now[0] in range(600):
        show("Reading files", now[0], 600)
    assert (lines[0], len(lines) < 35) == ("Reading files: 2 of 600, about 10 minutes left", True)
