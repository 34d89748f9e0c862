import secrets

import pytest

from caesar.errors import InputError
from caesar.server import held


@pytest.fixture
def owner():
    return secrets.token_hex()


def kept(owner, passage="The fee is £4,000."):
    held.keep(text := held.Text(owner, passage))
    return text


def opens(text, visitor):
    try:
        return held.find(text.key, visitor) is text
    except InputError:
        return False


def test_a_text_opens_for_others_only_while_it_is_shared(owner):
    private = kept(owner)
    shared = held.share(private)
    assert opens(private, owner) and opens(shared, "another") and not opens(private, "another")
    held.take_back(shared)
    assert opens(shared, owner) and not opens(shared, "another")
    assert opens(held.share(shared), "another") and not opens(shared, "another")


def test_sharing_a_text_does_not_share_the_questions_put_to_it(owner):
    private = kept(owner)
    assert [private.number(question) for question in ("Fee?", "Who?", "Fee?")] == [0, 1, 0]
    assert held.share(private).questions == []


def test_a_visitor_with_many_texts_pushes_out_only_their_own_private_ones(owner):
    others, shared = kept("another"), held.share(kept(owner))
    many = [kept(owner, "a" * 500_000) for _ in range(200)]
    assert opens(others, "another") and opens(shared, "another")
    assert [text for text in many if opens(text, owner)] == many[-held.MOST_EACH :]


def test_past_the_limit_sharing_is_refused_and_no_link_dies(owner):
    shared = [held.share(kept(owner)) for _ in range(held.MOST_EACH)]
    with pytest.raises(InputError, match="Take one back first"):
        held.share(kept(owner))
    assert held.shared_by(owner) == shared
