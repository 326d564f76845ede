"""Every word of the explorer's controls: in English, Russian and Traditional Chinese."""

from ..language import CATALOGUES

LANGUAGES = ("en", "ru", "zh-Hant")
OF_THE_VIEW = (
    "player.play",
    "stop",
    "player.back",
    "player.forward",
    "stage",
    "end",
    "player.step",
    "present",
)
WORDS = {
    # Controls, and what the leading ones do
    "data": ("data", "данные", "資料"),
    "algorithm": ("EM", "EM", "EM"),
    "algorithm.sequential": ("sequential", "последовательный", "逐步增加"),
    "algorithm.basic": ("basic, with k given", "базовый, k задано", "基本，給定 k"),
    "R": ("R", "R", "R"),
    "R.hint": ("higher flags more points", "выше — отмечено больше точек", "越高，標記的點越多"),
    "m0": ("m₀", "m₀", "m₀"),
    "m0.hint": ("stop once fewer are flagged", "стоп, если отмечено меньше", "標記的點少於此數即停止"),
    "delta": ("δ", "δ", "δ"),
    "delta.hint": ("lower lets EM run longer", "ниже — EM работает дольше", "越低，EM 迭代越久"),
    "k": ("k", "k", "k"),
    "k.hint": ("how many components", "число компонент", "成分的個數"),
    "seed": ("seed", "зерно", "種子"),
    "seed.hint": ("another random start", "другое случайное начало", "換一個隨機初始值"),
    "start": ("start", "начало", "初始值"),
    "start.best": ("best", "лучшее", "最佳"),
    "start.article": ("article", "как в статье", "依文章"),
    "start.random": ("random", "случайное", "隨機"),
    "method": ("method", "метод", "方法"),
    "rule": ("rule", "правило", "規則"),
    "rule.bic": ("bic", "по BIC", "依 BIC"),
    "rule.squared": ("squared", "R в квадрат", "R 取平方"),
    "rule.article": ("article", "как в статье", "依文章"),
    "max_k": ("max k", "макс. k", "k 上限"),
    "family": ("family", "модель", "模型族"),
    "density": ("density", "плотность", "分布"),
    "trials": ("trials", "бросков", "試驗次數"),
    "prior": ("prior", "априорное", "先驗"),
    "noise": ("noise", "шум", "雜訊"),
    "known": ("known labels", "известные метки", "已知標籤"),
    "fixed": ("fixed", "закреплено", "固定"),
    "off": ("off", "нет", "關"),
    "on": ("on", "да", "開"),
    "held_out": ("held out", "контроль", "保留資料"),
    "none": ("none", "нет", "無"),
    "view": ("view", "вид", "檢視方式"),
    "view.data": ("EM's steps", "шаги EM", "EM 的步驟"),
    "view.regions": ("regions", "области", "區域"),
    "view.classification": ("classification", "классификация", "分類"),
    "view.uncertainty": ("uncertainty", "неопределённость", "不確定性"),
    "view.surface": ("surface", "поверхность", "曲面"),
    "truth": ("truth", "истина", "真實模型"),
    "hidden": ("hidden", "скрыта", "隱藏"),
    "shown": ("shown", "показана", "顯示"),
    "x": ("along x", "по оси x", "x 軸"),
    "y": ("along y", "по оси y", "y 軸"),
    "future": ("show the future", "показывать будущее", "顯示後續"),
    "yours": ("yours", "ваше", "自訂"),
    "drawn": ("drawn", "рисунок", "手繪"),
    # Tools and buttons
    "pointer": ("What the pointer does", "Что делает указатель", "指標的用途"),
    "inspect": ("inspect", "осмотр", "檢視"),
    "inspect.tip": (
        "Click a point to see its E-step",
        "Щёлкните точку, чтобы увидеть её E-шаг",
        "點選一點，查看其 E 步驟",
    ),
    "spray": ("spray", "добавить", "噴點"),
    "spray.tip": ("Add points", "Добавить точки", "加入資料點"),
    "erase": ("erase", "стереть", "擦除"),
    "erase.tip": ("Remove points", "Убрать точки", "移除資料點"),
    "means": ("means", "центры", "平均值"),
    "means.tip": ("Drag the starting means", "Перетащить начальные центры", "拖曳初始平均值"),
    "undo": ("Undo", "Отменить", "復原"),
    "undo.tip": (
        "Take back the last stroke or drag",
        "Отменить последний штрих или сдвиг",
        "復原上一筆或上一次拖曳",
    ),
    "clear": ("New", "Заново", "新畫布"),
    "clear.tip": (
        "Begin a drawing on an empty canvas",
        "Начать рисунок с чистого листа",
        "在空白畫布上開始繪製",
    ),
    "more": ("More", "Ещё", "更多"),
    "more.tip": ("The other settings, and the code", "Остальные настройки и код", "其他設定與程式碼"),
    "save": ("Save GIF", "Сохранить GIF", "儲存 GIF"),
    "save.tip": (
        "Save this run beside the notebook",
        "Сохранить запуск рядом с блокнотом",
        "將此次執行存到筆記本旁",
    ),
    "csv": ("Save CSV", "Сохранить CSV", "儲存 CSV"),
    "csv.tip": (
        "Save these points beside the notebook",
        "Сохранить точки рядом с блокнотом",
        "將這些點存到筆記本旁",
    ),
    # The player
    "stop": ("Back to the start", "В начало", "回到開頭"),
    "stage": ("To the end of this stage", "К концу этапа", "到本階段結尾"),
    "end": ("To the end", "В конец", "到結尾"),
    "present": ("Present", "Показ", "簡報"),
    "dead": (
        "Run the cell to bring this picture alive.",
        "Выполните ячейку, чтобы оживить картинку.",
        "請執行此儲存格，讓圖片恢復互動。",
    ),
    # Messages
    "ends": ("Ends at k = {k}", "Итог: k = {k}", "止於 k = {k}"),
    "secret": ("How will it end?", "Чем всё закончится?", "結果會如何？"),
    "fitting": ("Fitting…", "Идёт расчёт…", "計算中…"),
    "searching": ("Searching more widely…", "Идёт широкий поиск…", "正在擴大搜尋…"),
    "kept": (
        "{error}. The picture is of the last setting that worked.",
        "{error}. На картинке последняя удачная настройка.",
        "{error}。圖中是上一個可行的設定。",
    ),
    "empty": ("Spray to begin.", "Добавьте точки, чтобы начать.", "請噴點以開始。"),
    "too_few": (
        "Too few points to fit: spray more, or lower k or m₀.",
        "Слишком мало точек: добавьте ещё или уменьшите k или m₀.",
        "點太少：請再噴點，或調低 k 或 m₀。",
    ),
    "no_run": (
        "Nothing was saved: these points are too few to fit.",
        "Ничего не сохранено: точек слишком мало.",
        "未儲存：點太少，無法擬合。",
    ),
    "one_panel": (
        "The pointer works on one data panel of Gaussians, in one column or two.",
        "Указатель работает на одной панели с гауссианами, в одном или двух столбцах.",
        "指標只適用於一欄或兩欄、高斯分布的單一資料圖。",
    ),
    "two_columns": (
        "Points can be drawn only in data of one or two columns.",
        "Рисовать можно только в данных с одним или двумя столбцами.",
        "只能在一欄或兩欄的資料中繪製點。",
    ),
    "saving": ("Saving…", "Сохранение…", "正在儲存…"),
    "saved": ("Saved {path} in {folder}", "{path} сохранён в {folder}", "已將 {path} 存到 {folder}"),
    "not_saved": ("{path} was not saved: {error}", "{path} не сохранён: {error}", "未能儲存 {path}：{error}"),
    "no_shell.data": (
        "For a shell command, press Save CSV first.",
        "Для команды оболочки сначала нажмите «Сохранить CSV».",
        "若要取得命令列指令，請先按「儲存 CSV」。",
    ),
    "no_shell.python": (
        "No shell command: this start, run or option exists only in Python.",
        "Команды оболочки нет: это начало, запуск или параметр есть только в Python.",
        "沒有命令列指令：此初始值、執行結果或選項只存在於 Python 中。",
    ),
    "no_shell.name": (
        "No shell command: a name has a character that each shell reads in its own way.",
        "Команды оболочки нет: в имени есть знак, который оболочки понимают по-разному.",
        "沒有命令列指令：名稱中有各種殼層解讀不同的字元。",
    ),
    # A point's E-step
    "point": ("Point {n}", "Точка {n}", "第 {n} 點"),
    "sum": ("sum", "сумма", "總和"),
    "share": ("g = product / sum", "g = произведение / сумма", "g = 乘積 / 總和"),
    "is_known": (
        "known, so its g is 1 or 0 instead",
        "метка известна: g равно 1 или 0",
        "標籤已知，因此 g 改為 1 或 0",
    ),
    "before_M": (
        "by the parameters before this M-step",
        "по параметрам до этого M-шага",
        "依此 M 步驟之前的參數",
    ),
    "before_leap": (
        "by the parameters that this leap aimed at",
        "по параметрам, куда целил скачок",
        "依此次跳躍所瞄準的參數",
    ),
    "plain": (
        "as in plain EM, and not in this run",
        "как в обычном EM, а не в этом запуске",
        "依一般 EM，而非此次執行",
    ),
    "likeliest": ("the {n} likeliest of {k}", "{n} самых вероятных из {k}", "{k} 個之中最可能的 {n} 個"),
}


def say(lang: str, key: str, **values: object) -> str:
    """One of these words, or else a caption of the frames."""
    return (WORDS[key][LANGUAGES.index(lang)] if key in WORDS else CATALOGUES[lang][key]).format(**values)


def view_words(lang: str) -> dict[str, str]:
    """The labels that view/view.js needs."""
    return {key.removeprefix("player."): say(lang, key) for key in OF_THE_VIEW}
