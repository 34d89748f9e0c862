"""The steps on learning: the loss, a run's snapshots, and gradient descent on the class's text."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch

from caesar.lesson import learner
from caesar.lesson.exhibits import curves, pictures, sums, thumbnail
from caesar.lesson.exhibits.pictures import Bar
from caesar.lesson.exhibits.sums import Line, Sum, figure, written
from caesar.lesson.learner import Attempt, Task
from caesar.lesson.scene import Exhibit, Pick, Scene
from caesar.model.network import Config, Network, Output
from caesar.reader.snapshots import Snapshots
from caesar.reading import Array
from caesar.views import markup, palette
from caesar.views.markup import percent
from caesar.views.passage import Mark

_ASKED = 9  # question words shown
_TAKEN = 5  # gradient steps
_NUDGE = 0.05
_HOW_TO_MARK = "To mark an answer, click its first word and then its last."
_PARTS = {
    "encoder": ("encoder", "question_layer", "tuning"),
    "fusion": ("fusion",),
    "pointer": ("pointer",),
}


def loss(scene: Scene, pick: Pick) -> Exhibit:
    reading, task = scene.reading, _task(scene, pick)
    first, last = task.right[0], task.right[-1]
    starts, ends = (
        each.astype(float).clip(1e-40)
        for each in (reading.start_probabilities, reading.end_probabilities)
    )
    output = Output(torch.tensor(starts)[None].log(), torch.tensor(ends)[None].log())
    value = max(Network(Config("")).loss(output, task.gold).item(), 0.0)
    blind = 2 * math.log(len(starts))
    facts = {
        "right": task.right_text,
        "loss": figure(value),
        "tokens": len(starts),
        "blind_loss": figure(blind),
        "beats_blind": written(value) < written(blind),
    }
    is_marked = pick.span(len(starts), range(0))
    told = "" if is_marked else "Until you mark one, the model’s own answer stands in."
    how = "Now click its last word." if is_marked and pick.column is None else _HOW_TO_MARK
    tokens, both = scene.window.tokens, math.exp(-value)
    shares = np.geomspace(min(both, 0.002), 1, 40)
    picture = [
        pictures.caption(f"The right answer: “{task.right_text}”", told, how),
        pictures.asked(scene),
        pictures.marked(scene.window, [Mark(tokens[first].start, tokens[last].end, "gold")]),
    ]
    curve = curves.line(
        f"Loss at {percent(both)}",
        [(share, -math.log(share)) for share in shares],
        {0: "0", 0.5: "probability", 1: "100%"},
        [(both, value, figure(value))],
    )
    lines = sums.loss(scene.words[first], scene.words[last], starts[first], ends[last])
    return Exhibit(facts, picture, [Sum("The loss of the trained model", lines, value)], curve)


def training(scene: Scene, pick: Pick) -> Exhibit:
    run, task = learner.load(scene.snapshots, scene.reader.lexicon), _task(scene, pick)
    attempts = {step: learner.attempt(run.network(step), task) for step in run.weights}
    losses = {step: written(each.loss) for step, each in attempts.items()}
    rise, after, by = max((losses[b] - losses[a], a, b) for a, b in pairwise(losses))
    facts = {
        "snapshots": len(attempts),
        "size": run.config.hidden,
        "paper_size": scene.reading.trace["passage_encoding"].shape[1],
        "batch": run.recipe["batch_size"] * run.recipe["batches_an_update"],
        "head_start": run.recipe["head_start"],
        "scored": f"{run.data['scored_questions']:,}",
        "first_loss": f"{run.curve[0].loss:.1f}",
        "last_loss": f"{run.curve[-1].loss:.1f}",
        "right": task.right_text,
        "rose": rise > 0,
        "rose_after": f"{after:,}",
        "rose_from": figure(losses[after]),
        "rose_by": f"{by:,}",
        "rose_to": figure(losses[by]),
    }
    picture = [
        pictures.slider("Step", [f"{step:,}" for step in attempts], "Train on"),
        pictures.frames([_snapshot(scene, task, *each) for each in attempts.items()]),
    ]
    first, last = (task.word(row) for row in (task.right[0], task.right[-1]))
    worked = [
        Sum("The loss on our question", sums.loss(first, last, *each.ends), each.loss, position)
        for position, each in enumerate(attempts.values())
    ]
    return Exhibit(facts, picture, worked, _learning_curves(run))


def gradient(scene: Scene, pick: Pick) -> Exhibit:
    """From the last snapshot that gives the right answer under a half, and so has room to learn."""
    run, task = learner.load(scene.snapshots, scene.reader.lexicon), _task(scene, pick)
    unsure = (
        step
        for step in reversed(run.weights)
        if learner.attempt(run.network(step), task).probability < 0.5
    )
    step = next(unsure, min(run.weights))
    before, network = run.network(step), run.network(step)
    tasks = {"Ours": task, "Another": learner.other(scene.reader.lexicon)}
    history = [[learner.attempt(network, each) for each in tasks.values()]]
    moved, worked = [_moved(before, network)], list[Sum]()
    for _ in zip(range(_TAKEN), learner.descend(network, task), strict=False):
        worked = worked or [_one_weight(before, network, task)]
        history.append([learner.attempt(network, each) for each in tasks.values()])
        moved.append(_moved(before, network))
    (ours, theirs), (ours_after, theirs_after) = history[0], history[-1]
    facts = {
        "step": f"{step:,}",
        "rate": learner.RATE,
        "taken": _TAKEN,
        "before": figure(ours.loss),
        "after": figure(ours_after.loss),
        "other_before": figure(theirs.loss),
        "other_after": figure(theirs_after.loss),
        "helped": theirs_after.loss < theirs.loss,
    }
    furthest = max(1e-12, *(distance for each in moved for distance in each.values()))
    frames = [
        _progress(tasks, history[0], now, taken)
        + pictures.bars(
            "How far each part’s weights have moved, taken together",
            [Bar(part, far / furthest, f"{far:.3f}") for part, far in distances.items()],
            palette.SERIES[0],
        )
        for taken, (now, distances) in enumerate(zip(history, moved, strict=True))
    ]
    slider = pictures.slider("Taken", list(map(str, range(_TAKEN + 1))), "Take a gradient step")
    return Exhibit(facts, [slider, pictures.frames(frames)], worked)


def _task(scene: Scene, pick: Pick) -> Task:
    right = pick.span(len(scene.words), scene.reading.answer_rows)
    return Task.of(scene.job, right, scene.reader.lexicon)


def _snapshot(scene: Scene, task: Task, step: int, seen: Attempt) -> str:
    """The passage runs across, so that attention, start and end stand one above the other."""
    rarest = np.argsort(-task.job.question.entries["idf"], kind="stable")[:_ASKED]
    columns, tokens = sorted(rarest.tolist()), len(scene.words)
    shares = seen.attention[:, columns].T
    strength = (shares / shares.max(1, keepdims=True)) ** 2

    def most(values: Array) -> tuple[str, str]:
        return scene.words[values.argmax()], percent(values.max())

    return markup.render(
        """<div class="snapshot"><p class="said">
        {%- if step %}After {{ "{:,}".format(step) }} step{{ "s" if step > 1 }}
        {%- else %}Before training{% endif %}, it answers
        <span class="mark answer" dir="auto">{{ seen.answer }}</span></p>
        <div class="lanes-of-tokens" style="--rows:{{ asked | length }}">
          <span class="note">Question</span><span class="note across">looks at the passage →</span>
          <span class="note">Most at</span>
          <img alt="Where each question word looks" src="data:image/png;base64,{{ png }}">
          {%- for word, best in asked %}<span class="word-label">{{ word }}</span>
            <span class="best"><span>{{ best[0] }}</span> {{ best[1] }}</span>{% endfor %}
          {%- for name, spikes, best in ends %}<b class="word-label">{{ name }}</b>
            {{ spikes | safe }}
            <span class="best"><span>{{ best[0] }}</span> {{ best[1] }}</span>{% endfor %}
          <span class="gold-lane"><i style="left:{{ left }}%;width:{{ width }}%"></i></span>
        </div><p class="note">Stronger colour is where that word looks more. The dashes mark the
        right answer, “{{ right }}”.{{ " Only the rarest question words are shown." if is_cut }}
        </p></div>""",
        step=step,
        seen=seen,
        asked=[(scene.asked[j], most(seen.attention[:, j])) for j in columns],
        png=thumbnail.png(strength),
        ends=[
            ("start", curves.spikes(seen.start, palette.START), most(seen.start)),
            ("end", curves.spikes(seen.end, palette.END), most(seen.end)),
        ],
        left=round(100 * task.right.start / tokens, 2),
        width=round(100 * len(task.right) / tokens, 2),
        right=task.right_text,
        is_cut=len(columns) < len(scene.asked),
    )


def _learning_curves(run: Snapshots) -> str:
    """Steps are spaced by their logarithm, as the snapshots are."""
    last = run.curve[-1].step

    def across(step: int) -> float:
        return math.log1p(step) / math.log1p(last)

    ticks = {across(step): str(step) for step in (0, 10, 100) if across(step) < 0.65}
    kept = [measure for measure in run.curve if measure.step in run.weights]
    return "".join(
        curves.line(
            title,
            [(across(each.step), getattr(each, name)) for each in run.curve],
            ticks | {1: f"{last:,} steps"},
            [(across(m.step), getattr(m, name), f"{getattr(m, name):.1f}") for m in kept],
        )
        for name, title in (("loss", "Held-out loss"), ("f1", "Held-out F1"))
    )


def _moved(before: Network, after: Network) -> dict[str, float]:
    """For each part, the length of the change in all its weights, as one vector."""
    old, new = before.state_dict(), after.state_dict()
    return {
        part: math.hypot(*(new[k].dist(old[k]).item() for k in old if k.startswith(prefixes)))
        for part, prefixes in _PARTS.items()
    }


def _progress(
    tasks: dict[str, Task], before: Sequence[Attempt], now: Sequence[Attempt], taken: int
) -> str:
    return markup.render(
        """{% for name, task, was, is in rows %}<div class="progress">
        <div class="chart-title">{{ name }}: <span dir="auto">{{ task.job.question.source }}</span>
        </div>{% if not loop.first %}<p class="note">{{ task.job.passage.source }}</p>{% endif %}
        <table class="grid"><tr><td></td><th scope="col">It answers</th>
          <th scope="col">Probability of “{{ task.right_text }}”</th><th scope="col">Loss</th></tr>
        {%- for label, each in (("Before", was), (after, is)) %}<tr
          class="{{ 'to-come' if not (taken or loop.first) }}"><th scope="row">{{ label }}</th>
          <td>{{ each.answer }}</td><td><span class="meter" style="--colour:var(--gold)">
          {{ each.probability | percent }}{{ bar(each.probability) }}</span></td>
          <td>{{ figure(each.loss) }}</td></tr>{% endfor %}</table></div>{% endfor %}""",
        rows=list(zip(tasks, tasks.values(), before, now, strict=True)),
        after=f"After {taken}",
        taken=taken,
        figure=figure,
    )


@torch.no_grad()
def _one_weight(before: Network, after: Network, task: Task) -> Sum:
    """The pointer's steepest weight in v, with its slope found by trying and not by calculus."""
    weights, moved = (each.get_parameter("pointer.score.weight")[0] for each in (before, after))
    index = int((moved - weights).abs().argmax())
    old, losses = weights[index].item(), []
    for nudge in (_NUDGE, -_NUDGE, 0):
        weights[index] = old + nudge
        losses.append(written(learner.attempt(before, task).loss))
    higher, lower, _ = losses
    slope = written((higher - lower) / (2 * _NUDGE))
    change = Line("rate × slope", f"{learner.RATE} × {figure(slope)}", learner.RATE * slope)
    lines = [
        Line("the weight", "", old),
        Line(f"loss, with it {_NUDGE} higher", "", higher),
        Line(f"and {_NUDGE} lower", "", lower),
        Line("slope", f"({figure(higher)} − {figure(lower)}) ÷ {2 * _NUDGE}", slope, ruled=True),
        change,
        sums.difference("new weight", old, change.value),
    ]
    return Sum(
        f"The first step, for weight {index + 1} of the pointer’s v", lines, moved[index].item()
    )
