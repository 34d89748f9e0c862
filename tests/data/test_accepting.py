import pytest

from caesar.data.accepting import Verdict, judge

WHEN = "When did Zhu Shijie die?"
WHO = "Who built the mill?"


@pytest.mark.parametrize(
    ("question", "answer", "gold"),
    [
        (WHEN, "Zhu Shijie died in 1314.", "1314"),
        (WHEN, "He died in 1314, not in 1315.", "1314"),
        (WHEN, "Not in 1315 but in 1314.", "1314"),
        (WHEN, "He did not die until 1314.", "1314"),
        (WHEN, "I'm not sure, but I think it was 1314.", "1314"),
        (WHEN, "in thirteen fourteen", "1314"),
        (WHEN, "on March 2nd, 1314", "2 March 1314"),
        (WHEN, "the second of March, 1314", "1314-03-02"),
        (WHEN, "02/03/1314", "Mar. 2, 1314"),
        (WHEN, "03/02/1314", "2 March 1314"),
        (WHEN, "from 1314 to 1320", "1314–20"),
        ("How many?", "There were two hundred and forty-one.", "241"),
        ("How many?", "1,500,000 people", "1.5 million"),
        ("How many?", "one hundred twenty thousand", "120,000"),
        ("How many?", "a dozen", "12"),
        ("What share?", "It is 45 percent.", "45%"),
        ("What did it cost?", "It cost $95.00.", "$95"),
        ("Which king?", "Henry the Eighth", "Henry VIII"),
        (WHO, "**Helene Borner** did.", "Hélène Börner"),
        (WHO, "It was built by Oda Venn.", "Oda Maria Venn"),
        (WHO, "Venn", "Oda Venn"),
        (WHO, "Oda Venn, a miller, not only built it but ran it.", "Oda Venn"),
        (WHO, "It was built by Oda Venn, who did not live to see it turn.", "Oda Venn"),
        ("Where?", "In Paris, France.", "Paris"),
        ("Where?", "Springfield, Illinois, USA", "Springfield"),
        ("What is it called?", "It is called pottery or ceramics.", "ceramics"),
        ("Where?", "the U.S.", "United States"),
        ("What do they ride?", "A pony.", "ponies"),
        ("Which colours?", "Blue, red or white.", "red, white and blue"),
        ("Is it open?", "Yes, until six.", "yes"),
        ("Is it open?", "No, it is not.", "No"),
        ("What is its cause?", "Unknown.", "unknown"),
        ("What did she say?", "She said: I don't know.", "I don't know"),
    ],
)
def test_accepted(question, answer, gold):
    assert judge(question, answer, ["something else", gold])[:2] == (True, False)


@pytest.mark.parametrize(
    ("question", "answer", "gold", "why"),
    [
        (WHEN, "not in 1314", "1314", "denies"),
        (WHEN, "He didn't die in 1314; he died in 1320.", "1314", "denies"),
        (WHEN, "1314 is wrong. It was 1320.", "1314", "denies"),
        (WHO, "Oda Venn did not build it.", "Oda Venn", "denies"),
        (WHO, "Oda Venn never built the mill.", "Oda Venn", "denies"),
        (WHO, "Tomas Reed rather than Oda Venn.", "Oda Venn", "denies"),
        (WHEN, "1312, 1313, 1314 or 1315", "1314", "guesses"),
        (WHEN, "1312, 1314, 1320", "1314", "guesses"),
        (WHEN, "Either in 1314 or in 1320.", "1314", "guesses"),
        (WHEN, "1. 1312\n2. 1314\n3. 1320", "1314", "guesses"),
        (WHO, "Oda Venn or Tomas Reed", "Oda Venn", "guesses"),
        (WHO, "Maybe Ann Lee, maybe Oda Venn, maybe Tomas Reed.", "Oda Venn", "guesses"),
        (WHO, "The mill was built by Ann Lee, Oda Venn, or Tomas Reed.", "Oda Venn", "guesses"),
        (WHEN, "1314? No, 1320.", "1314", "denies"),
        ("What was found?", "no evidence", "evidence", "denies"),
        (
            "What happened?",
            "He was allowed to vote.",
            "he was not allowed to vote",
            "but not “not”",
        ),
        (WHEN, "1312 1313 1314 1315", "1314", "guesses"),
        (WHO, "Ann Lee, Oda Venn, Tomas Reed", "Oda Venn", "guesses"),
        ("What is it made of?", "granite or slate", "granite", "guesses"),
        ("Which?", "vitamin A", "vitamin C", "“A” where"),
        ("Of what?", "It could be granite, slate or brick.", "granite", "guesses"),
        (WHEN, "3 March 1314", "2 March 1314", "“3” where"),
        (WHEN, "It was on May 2, 1314.", "2 March 1314", "“May” where"),
        (WHO, "Tomas Venn", "Oda Venn", "“Tomas” where"),
        ("How far?", "12 miles", "21 miles", "“12” where"),
        ("What did they drink?", "It was red wine.", "white wine", "“red” where"),
        ("Which two roles?", "Evita", "Evita and The Wiz", "but not “Wiz”"),
        ("Which scheme?", "Education", "Education Service Contracting", "but not"),
        ("Which ocean?", "the Atlantic Ocean", "Pacific Ocean", "none"),
        ("Where?", "Austria", "Australia", "none"),
        (WHEN, "13140", "1314", "none"),
        (WHEN, "Zhu Shijie died young.", "Zhu Shijie died in 1314", "but not “1314”"),
        ("How cold?", "40", "-40", "none"),
        ("How much?", "25", "2.5", "none"),
        ("Is it open?", "No, though it says yes on the door.", "yes", "says no"),
    ],
)
def test_turned_down_with_the_reason(question, answer, gold, why):
    verdict = judge(question, answer, [gold])
    assert verdict[:2] == (False, False)
    assert why in verdict.why


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "I don’t know.",
        "N/A",
        "No idea, sorry.",
        "The answer cannot be found in the text.",
        "unanswerable",
        "The passage does not say who built the mill.",
        "Sorry, I couldn't find that.",
        "That is not mentioned in the provided context.",
        "There is not enough information to answer.",
        "I don't know whether it was Oda Venn.",
    ],
)
def test_declining_is_right_only_where_there_is_no_answer(answer):
    assert judge(WHO, answer, ["Oda Venn"]) == Verdict(False, True, "It declines to answer.")
    assert judge(WHO, answer, [])[:2] == (True, True)


def test_an_answer_to_a_question_that_has_none_is_wrong():
    assert judge(WHO, "Oda Venn", [])[:2] == (False, False)


@pytest.mark.parametrize("odd", [".", "the", "9" * 5000, "٣", "99/99/1999", "ß", "zero hundred"])
def test_odd_text_is_judged(odd):
    assert judge(odd, odd, [odd]).accepted
    assert not judge(WHO, odd, ["Oda Venn"]).accepted
    assert not judge(WHO, "Oda Venn", [odd]).accepted
