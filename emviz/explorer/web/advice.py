"""`check`'s usual mistakes, as the page words them."""

from ...homework.mistakes import ADVICE
from ...homework.report import WHEN
from ..captions import LANGUAGES

LIKELY = ("Likely mistake: {}.", "Вероятная ошибка: {}.", "可能的錯誤：{}。")
ADVISED = ("Advice: {}.", "Совет: {}.", "建議：{}。")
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
    "det for ln det": ("det вместо ln det; нужно −½ ln det Σⱼ", "用了 det 而非 ln det；應為 −½ ln det Σⱼ"),
    "minus sign lost": (
        "потерян минус; в ln φ он стоит у каждого слагаемого",
        "漏了負號；ln φ 的每一項都帶負號",
    ),
    "exp left out": ("забыта exp; возьмите её до деления на сумму", "漏了 exp；應先取 exp 再除以總和"),
    "w * logpdf": (
        "w · ln φ; логарифм произведения — это ln w + ln φ",
        "用了 w · ln φ；乘積的對數是 ln w + ln φ",
    ),
    "w + logpdf": (
        "w + ln φ; вес тоже нужен в логарифме: ln w + ln φ",
        "用了 w + ln φ；權重也要取對數：ln w + ln φ",
    ),
    "x @ x.T for the outer product": (
        "x @ x.T для плоского массива — одно число; нужен np.outer(x, x)",
        "一維陣列的 x @ x.T 只是一個數；應使用 np.outer(x, x)",
    ),
    "np.cov without weights": (
        "np.cov без весов; задайте aweights=g[:, j] и ddof=0",
        "np.cov 沒有加權；應設 aweights=g[:, j] 與 ddof=0",
    ),
    "sum not reset": ("сумма не обнуляется; обнуляйте её внутри цикла", "總和沒有歸零；應在迴圈內重設為 0"),
    "θ for the mean": ("θ вместо среднего; среднее равно t · θ", "把 θ 當成平均數；平均數是 t · θ"),
    "emviz's own step": (
        "вызван готовый шаг emviz; напишите формулы сами",
        "呼叫了 emviz 現成的步驟；請自己寫出公式",
    ),
    "a ridge on Σ": (
        "к диагонали Σ добавлена константа; это защита от вырождения, но не часть EM",
        "Σ 的對角線加了常數；這可避免奇異，但不屬於 EM",
    ),
    "only two dimensions": (
        "шаг работает только в двух измерениях; берите d из формы массива точек",
        "只適用於二維；請由資料的形狀取得 d",
    ),
    "lost digits": (
        "вдали от нуля теряются знаки; вычитайте центр до умножения",
        "資料遠離原點時會損失精度；請先減去平均數再相乘",
    ),
    "σ and σ² confused": (
        "перепутаны σ и σ²; в covariances лежат дисперсии σ²",
        "混淆了 σ 與 σ²；covariances 存放的是變異數 σ²",
    ),
    "division by d left out": (
        "забыто деление на d; сферическая дисперсия — среднее диагонали Σ, а не сумма",
        "忘了除以 d；球形變異數是 Σ 對角線的平均，而非總和",
    ),
    "a constant on all of Σ": (
        "константа добавлена ко всей Σ; умножьте её на np.eye(d)",
        "常數加到了 Σ 的每個元素；應先乘以 np.eye(d)",
    ),
    "points changed in place": (
        "x -= mean меняет сами точки; пишите x = x - mean",
        "x -= mean 改動了資料本身；應寫成 x = x - mean",
    ),
    "another mean in Σ": ("в Σ чужой центр; для Σⱼ нужен свой μⱼ", "Σ 用了別的中心；Σⱼ 應使用自己的 μⱼ"),
    "the old mean in Σ": (
        "в Σ не тот центр; сначала найдите новый μⱼ",
        "Σ 的中心不對；請先算出新的 μⱼ 再使用",
    ),
}


def mistake(lang: str, name: str) -> str:
    """What the mistake is, and how to mend it."""
    texts = (f"{name}. To mend it: {ADVICE[name]}", *TRANSLATED[name])
    n = LANGUAGES.index(lang)
    return LIKELY[n].format(texts[n])


def advised(lang: str, name: str) -> str:
    """The same for what has been let pass."""
    texts = (f"{WHEN[name]}; {ADVICE[name]}", *TRANSLATED[name])
    n = LANGUAGES.index(lang)
    return ADVISED[n].format(texts[n])
