"""`check`'s usual mistakes, as the page words them."""

from ...homework.mistakes import ADVICE
from ..captions import LANGUAGES

LIKELY = ("Likely mistake: {}.", "Вероятная ошибка: {}.", "可能的錯誤：{}。")
TRANSLATED = {  # in Russian and Chinese
    "weights left out": (
        "забыты веса; умножьте каждую плотность на её вес wⱼ",
        "漏了權重；每個密度都要乘以 wⱼ",
    ),
    "Σ for its inverse": ("Σ вместо обратной; в показателе стоит Σ⁻¹", "把 Σ 當成反矩陣；指數中應是 Σ⁻¹"),
    "½ left out": ("в показателе забыт множитель −½", "指數漏了 −½"),
    "determinant left out": (
        "забыт определитель; разделите плотность на √det Σⱼ",
        "漏了行列式；密度要除以 √det Σⱼ",
    ),
    "root left out": ("забыт корень; делить нужно на √det Σⱼ", "漏了根號；應除以 √det Σⱼ"),
    "tilt ignored": (
        "не учтён наклон; нужна вся Σ, а не диагональ",
        "忽略了傾斜；要用整個 Σ，而非只用對角線",
    ),
    "g not normalised": (
        "g не нормирована; сумма каждой строки должна быть 1",
        "g 未正規化；每個點的 g 總和應為 1",
    ),
    "g transposed": ("g транспонирована; её форма — (m, k)", "g 被轉置了；形狀應為 (m, k)"),
    "logarithms returned": ("возвращён ln g, а нужна сама g", "傳回了 ln g；應傳回 g 本身"),
    "hard labels": (
        "жёсткие метки; делите каждую точку между компонентами",
        "用了硬標籤；每個點應按比例分給各成分",
    ),
    "underflow": (
        "вдали от центров плотности обращаются в 0; считайте "
        "в логарифмах и перед exp вычтите максимум строки",
        "遠離各平均值時密度會下溢為 0；請改用對數，並在取 exp 前減去該點的最大值",
    ),
    "wrong shape": (
        "неверная форма; g — (m, k), веса — (k,), центры — (k, d), ковариации — (k, d, d)",
        "形狀不對；g 是 (m, k)，權重 (k,)，平均值 (k, d)，共變異數 (k, d, d)",
    ),
    "weights not normalised": ("веса не нормированы; wⱼ = Nⱼ / m", "權重未正規化；wⱼ = Nⱼ / m"),
    "weights not updated": ("веса не обновлены; wⱼ = Nⱼ / m", "權重未更新；wⱼ = Nⱼ / m"),
    "g² for g": (
        "g² вместо g; умножайте на g только один из сомножителей",
        "用了 g² 而非 g；每個點只能乘一次 g",
    ),
    "N - 1": (
        "деление на N − 1; делите на Nⱼ, в numpy.cov нужен ddof=0",
        "除以 N − 1；應除以 Nⱼ，numpy.cov 需設 ddof=0",
    ),
    "m for N": ("деление на m; делите на Nⱼ = Σᵢ gᵢⱼ", "除以 m；應除以 Nⱼ = Σᵢ gᵢⱼ"),
    "division left out": ("забыто деление на Nⱼ = Σᵢ gᵢⱼ", "忘了除以 Nⱼ = Σᵢ gᵢⱼ"),
    "g left out": ("забыта g; каждая точка входит с весом gᵢⱼ", "漏了 g；每個點都要以 gᵢⱼ 加權"),
    "mean not subtracted": ("не вычтен центр; Σ строится из xᵢ − μⱼ", "未減去平均值；Σ 由 xᵢ − μⱼ 構成"),
    "the old mean in Σ": (
        "в Σ не тот центр; сначала найдите новый μⱼ",
        "Σ 的中心不對；請先算出新的 μⱼ 再使用",
    ),
}


def mistake(lang: str, name: str) -> str:
    """What the mistake is, and how to mend it."""
    texts, n = (f"{name}. To mend it: {ADVICE[name]}", *TRANSLATED[name]), LANGUAGES.index(lang)
    return LIKELY[n].format(texts[n])
