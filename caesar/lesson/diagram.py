"""The whole model in one strip, with the shapes of this input's tensors."""

from caesar.lesson.scene import Scene
from caesar.lesson.steps import ADDITIONS, CHECK, LEARNING, STEPS, TRANSFORMER, WHAT_IF
from caesar.views import markup

Box = tuple[str, str, tuple[int | str, ...]]
"""The paper's symbol, its superscript, and the shape."""

_ENDINGS = {"Learning": LEARNING, "What if": (WHAT_IF,), "Newer": (ADDITIONS, CHECK, TRANSFORMER)}


def html(scene: Scene, step: str) -> str:
    """A stage's symbol appears once the lesson has reached it. A click gives a step's index."""
    return markup.render(
        """<nav aria-label="The model’s stages"><ol class="diagram">
        <li class="lanes" aria-hidden="true"><div><span>&nbsp;</span><span>passage</span>
          <span>question</span></div></li>
        {%- for name, (label, boxes) in stages.items() %}{% set reached = loop.index0 <= place -%}
        <li class="stage{{ ' current' if name in lit }}"><button data-click="{{ loop.index0 }}"
          {% if name == step %}aria-current="step"{% endif %}><span class="name">{{ label }}</span>
          {%- for box in boxes %}{% if box %}<span class="box"><span>
            {%- if reached and box[0] %}<i>{{ box[0] }}<sup>{{ box[1] }}</sup></i> {% endif %}
            {{- box[2] | join("×") }}</span></span>{% else %}<span class="through"></span>
          {%- endif %}{% endfor %}</button></li>{% endfor %}
        <li class="endings"><div>{% for label, steps in endings.items() %}<button
          data-click="{{ order.index(steps[0]) }}"
          {% if step in steps %}aria-current="step"{% endif %}>{{ label }}</button>
        {%- endfor %}</div></li></ol></nav>""",
        stages=stages(scene),
        endings=_ENDINGS,
        order=list(STEPS),
        step=step,
        place=list(STEPS).index(step),
        lit=STEPS[step].touches or (step,),
    )


def stages(scene: Scene) -> dict[str, tuple[str, list[Box | None]]]:
    """Each stage's label and outputs. None is the question, going past the summariser."""
    reading = scene.reading
    shape = {name: value.shape for name, value in reading.trace.items()}
    total, grid = len(reading.tokens), scene.attention[0].shape
    vectors = shape["passage_vectors"]
    encodings: list[Box | None] = [
        ("D", "", shape["passage_encoding"]),
        ("Q′", "", shape["question_encoding"]),
    ]
    contexts: list[Box | None] = [
        ("C", "D", shape["coattention_context"]),
        ("C", "Q", shape["question_summaries"]),
    ]
    return {
        "tokens": ("Tokens", [("", "", (total,)), ("", "", (len(scene.asked),))]),
        "vectors": (
            "Vectors",
            [("", "", (total, vectors[1])), ("", "", shape["question_vectors"])],
        ),
        "summariser": ("Summariser", [("", "", vectors), None]),
        "encoder": ("Encoder", encodings),
        "affinity": ("Affinity", [("L", "", grid)]),
        "softmaxes": ("Softmaxes", [("A", "D", grid), ("A", "Q", grid)]),
        "context": ("Context", contexts),
        "fusion": ("Fusion", [("U", "", shape["fused"])]),
        "start": ("Start", [("β", "start", reading.start_probabilities.shape)]),
        "end": ("End", [("β", "end", reading.end_probabilities.shape)]),
        "span": ("Span", [("", "", ("answer",))]),
    }
