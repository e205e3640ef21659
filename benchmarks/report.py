"""Printing and drawing results."""


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def chart(path, title, bars, value_format):
    """Horizontal bars by label. Ours are coloured."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 0.9 + 0.42 * len(bars)), layout="constrained")
    axes = figure.subplots()
    colours = ["#0f766e" if label.startswith("memport") else "#9ba5b1" for label in bars]
    axes.bar_label(axes.barh(list(bars), list(bars.values()), color=colours), fmt=value_format, padding=4)
    axes.set_title(title, loc="left")
    axes.invert_yaxis()
    axes.margins(x=0.14)
    axes.set_xticks([])
    axes.tick_params(left=False)
    axes.spines[:].set_visible(False)
    figure.savefig(path, dpi=110)
