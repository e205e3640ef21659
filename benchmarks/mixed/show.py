"""Printing the measures, and the questions that were missed."""

from benchmarks import report


def by_measure(outcomes):
    groups = {}
    for outcome in outcomes:
        groups.setdefault(outcome.measure, []).append(outcome)
    return groups.items()


def measures(outcomes):
    for measure, group in by_measure(outcomes):
        count = sum(one.counted for one in group)
        name = f"{measure} (lower is better)" if group[0].unwanted else measure
        report.row(name, f"{count} of {len(group)}", f"{count / len(group):.0%}")


def line(text):
    return " ".join(text.split())


def misses(outcomes, ids):
    keys = {record: key for key, record in ids.items()}
    for measure, group in by_measure(outcomes):
        print(f"\n{measure}")
        for one in (one for one in group if one.counted == one.unwanted):
            wanted = ", ".join(keys.get(record, "the new one") for record in one.wanted)
            rank = next((n for n, row in enumerate(one.rows, 1) if row["id"] in one.wanted), "none")
            # The end, because that is where a long query has its question.
            print(f"  {line(one.asked)[-140:]}" + (f"  [wanted {wanted}; rank {rank}]" if wanted else ""))
            for row in one.rows[:3]:
                text = line(" ".join(row.get(field) or "" for field in ("title", "name", "excerpt")))
                print(f"      {row.get('score') or 0:.2f} {keys.get(row['id'], 'new')}: {text[:100]}")
            for note in one.notes:
                print(f"      note: {line(note)[:400]}")
    print()
