"""The steps in order: what each shows, which stages it lights, and the code that it quotes."""

import inspect
import pkgutil
import textwrap
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from caesar.lesson.exhibits import (
    attending,
    check,
    endings,
    inputs,
    learning,
    pointing,
    transformer,
)
from caesar.lesson.scene import Exhibit, Pick, Scene
from caesar.views import markup

LOSS, WHAT_IF, CHECK, TRANSFORMER = "loss", "what-if", "check", "transformer"
LEARNING = (LOSS, "training", "gradient")
"""These share one pick: the right answer, which the class marks in the first."""
ADDITIONS = "caesar-plus"
"""Links and teachers' lesson files know that step by this name, whatever the default."""


class Quotation(NamedTuple):
    function: str
    """As `module:name`."""
    stressed: tuple[str, ...] = ()
    """How the lines that matter to the step begin."""


class Step(NamedTuple):
    exhibit: Callable[[Scene, Pick], Exhibit]
    code: tuple[Quotation, ...]
    touches: tuple[str, ...] = ()
    """The stages to light, for a step that is not itself one."""


def _paper(*stressed: str) -> Quotation:
    return Quotation("caesar.model.caesar:Caesar.forward", stressed)


def _coattend(*stressed: str) -> Quotation:
    return Quotation("caesar.model.coattention:coattend", stressed)


def _pointer(*stressed: str) -> tuple[Quotation, ...]:
    module = "caesar.model.pointer:Pointer"
    return Quotation(f"{module}.forward", stressed), Quotation(f"{module}.point")


_LEARNED = ("encoder", "fusion", "start", "end")

STEPS = {
    "tokens": Step(inputs.tokens, (Quotation("caesar.text.tokens:split"),)),
    "vectors": Step(inputs.vectors, (Quotation("caesar.words.vectors:Vectors.directions"),)),
    "summariser": Step(
        inputs.summariser,
        (
            Quotation("caesar.reader.summariser:score", ("cosines",)),
            Quotation("caesar.reader.summariser:window", ("centred =", "start =")),
        ),
    ),
    "encoder": Step(inputs.encoder, (_paper("passage =", "question ="),)),
    "affinity": Step(attending.affinity, (_paper("affinity ="),)),
    "softmaxes": Step(attending.softmaxes, (_coattend("over_passage =", "over_question ="),)),
    "context": Step(attending.context, (_coattend("summaries =", "context ="),)),
    "fusion": Step(
        attending.fusion,
        (_paper("joined =", "fused ="), Quotation("caesar.model.layers:BiLSTM.forward")),
    ),
    "start": Step(pointing.start, _pointer("keys =", "start_features,", "start =")),
    "end": Step(pointing.end, _pointer("pointed_at =", "state, _ =", "end_features,", "end =")),
    "span": Step(
        pointing.span, (Quotation("caesar.model.spans:best_spans", ("scores =", "best =")),)
    ),
    LOSS: Step(
        learning.loss,
        (
            Quotation(
                "caesar.model.network:Network.loss", ("places = output.start", "return -places")
            ),
        ),
        touches=("start", "end", "span"),
    ),
    "training": Step(
        learning.training,
        (Quotation("caesar.training.loop:follow", ("loss =", "(loss.sum()", "optimiser.update")),),
        touches=_LEARNED,
    ),
    "gradient": Step(
        learning.gradient,
        (Quotation("caesar.lesson.learner:descend", ("loss.backward", "weight.data -=")),),
        touches=_LEARNED,
    ),
    WHAT_IF: Step(
        endings.what_if,
        (
            _coattend("if batch.flatten", "affinity ="),
            Quotation("caesar.analysis.interventions:importance", ("readings =", "return")),
        ),
        touches=("tokens", "summariser", "softmaxes"),
    ),
    ADDITIONS: Step(
        endings.additions,
        (
            Quotation(
                "caesar.model.caesar_context:CaesarContext.forward", ("cosine =", "answerable =")
            ),
            Quotation("caesar.model.caesar_plus:CaesarPlus.answer", ("features =", "affinity =")),
            Quotation("caesar.model.caesar_plus:CaesarPlus.fuse"),
        ),
        touches=("vectors", "summariser", "encoder", "affinity", "fusion", "start"),
    ),
    CHECK: Step(
        check.exhibit,
        (Quotation("caesar.reader.judge:_check", ("votes =",)),),
        touches=("span",),
    ),
    TRANSFORMER: Step(
        transformer.exhibit,
        (
            Quotation(
                "caesar.reader.backends.huggingface:TransformerBackend._result",
                ("start, end =", "spans ="),
            ),
        ),
        touches=("tokens", "affinity", "softmaxes", "start", "end", "span"),
    ),
}


def owner(step: str) -> str:
    """The step whose pick this one shows."""
    return LOSS if step in LEARNING else step


@cache
def source(quotation: Quotation) -> str:
    """The function as it stands in the running code, with its file and line numbers."""
    lines, first = inspect.getsourcelines(pkgutil.resolve_name(quotation.function))
    return markup.render(
        """<p class="note">{{ path }}.py</p><pre class="code">{% for line in lines -%}
        <span class="{{ 'stressed' if line.lstrip().startswith(stressed) }}"
          data-line="{{ first + loop.index0 }}">{{ line }}</span>{% endfor %}</pre>""",
        path=quotation.function.partition(":")[0].replace(".", "/"),
        lines=textwrap.dedent("".join(lines)).splitlines(),
        first=first,
        stressed=quotation.stressed,
    )
