import numpy as np
import pytest

from outliers.text.words.language import MODEL_FILE, UNKNOWN, detect_language, language_code

SENTENCES = {
    "en": "The ferry leaves the harbour at seven and returns before the tide turns.",
    "de": "Die Fähre verlässt den Hafen um sieben und kehrt vor der Flut zurück.",
    "nl": "De veerboot vertrekt om zeven uur uit de haven en komt voor de vloed terug.",
    "sv": "Färjan lämnar hamnen klockan sju och kommer tillbaka innan det blir mörkt.",
    "es": "El barco sale del puerto a las siete y vuelve antes de que suba la marea.",
    "pt": "O barco sai do porto às sete horas e volta antes de a maré subir.",
    "et": "Praam väljub sadamast kell seitse ja tuleb tagasi enne, kui pimedaks läheb.",
    "ru": "Паром выходит из гавани в семь часов и возвращается до прилива.",
    "uk": "Пором виходить із гавані о сьомій годині й повертається до припливу.",
    "ar": "تغادر العبارة الميناء في الساعة السابعة وتعود قبل المساء.",
    "th": "เรือออกจากท่าเวลาเจ็ดโมงเช้าและกลับมาก่อนค่ำ",
    "zh": "渡輪七點離開港口，並在天黑之前回來。",
    "ja": "フェリーは七時に港を出て、暗くなる前に戻ります。",
}


@pytest.mark.parametrize(("code", "sentence"), SENTENCES.items())
def test_a_sentence_and_a_long_indented_text(code, sentence):
    assert detect_language(sentence) == code
    assert detect_language(f"{' ' * 60}{sentence}\n" * 200) == code


@pytest.mark.parametrize(
    "text", ["", " " * 5000, "12 34", "😀─" * 999, "\ud800", "xq zvkj wqpfx jjkzq vvxq"]
)
def test_what_is_no_language(text):
    assert detect_language(text) == UNKNOWN


def test_a_user_may_name_each_language_that_is_detected():
    codes = set(np.load(MODEL_FILE)["codes"].tolist()) - {UNKNOWN}
    assert {language_code(code) for code in codes} == codes
