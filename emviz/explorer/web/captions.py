"""The words of the page round the explorer: in English, Russian and Traditional Chinese."""

from urllib.parse import urlsplit

from .. import captions
from ..calls import rule_of
from ..captions import LANGUAGES, view_words
from ..pointer_tools import RADII
from ..state import State
from . import failures
from .writing.runtime import CDN, VERSION

WORDS = {
    "title": ("EM, step by step", "EM-алгоритм шаг за шагом", "一步一步看 EM"),
    "about": (
        "The EM algorithm fits a mixture to points by turns: "
        "it shares the points out, then refits each component.",
        "EM-алгоритм подбирает смесь в два приёма: делит точки между компонентами и заново оценивает каждую.",
        "EM 演算法輪流做兩件事：把資料點分給各個成分，再重新估計每個成分。",
    ),
    "about.story": (
        "A mixture makes each point in two moves: it picks a component by its weight, and draws from it.",
        "Смесь порождает каждую точку в два приёма: выбирает компоненту по весу и берёт из неё точку.",
        "混合模型分兩步產生每個點：先依權重選一個成分，再從中抽出一個點。",
    ),
    "try.play": ("Press ▶ to watch it.", "Нажмите ▶, чтобы посмотреть.", "按 ▶ 觀看過程。"),
    "try.R": (
        "Then move R, and see which points are flagged.",
        "Затем измените R и посмотрите, какие точки отмечены.",
        "接著調整 R，看看哪些點被標記。",
    ),
    "try.squared": (
        "Each new component squares R.",
        "С каждой новой компонентой R возводится в квадрат.",
        "每加入一個成分，R 就取平方。",
    ),
    "try.k": (
        "Then try a k that is too small, and one that is too large.",
        "Затем попробуйте слишком малое и слишком большое k.",
        "接著試試太小與太大的 k。",
    ),
    "try.pointer": (
        "Click a point to see its share in numbers.",
        "Щёлкните точку, чтобы увидеть её доли в числах.",
        "點選任一點，可看到它的歸屬機率。",
    ),
    "language": ("Language", "Язык", "語言"),
    "dark": ("Dark theme", "Тёмная тема", "深色主題"),
    "tab.lab": ("Explore", "Опыты", "探索"),
    "tab.examples": ("When EM fails", "Сбои EM", "EM 的弱點"),
    "tab.editor": ("Write your own", "Свой код", "自己寫"),
    "more": ("More settings", "Другие настройки", "更多設定"),
    "exact": ("as a number", "числом", "數值"),
    "open": ("Open a CSV…", "Открыть CSV…", "開啟 CSV…"),
    "open.tip": ("Or drop a file on the page", "Или перетащите файл на страницу", "也可將檔案拖放到頁面上"),
    "save.picture": ("Save picture", "Сохранить картинку", "儲存圖片"),
    "save.points": ("Save points", "Сохранить точки", "儲存資料點"),
    "python": ("The same in Python", "То же на Python", "對應的 Python 程式"),
    # The runtime
    "loading": (
        "Loading Python for the controls. The film already plays.",
        "Загружается Python для настроек. Фильм уже можно смотреть.",
        "正在載入控制項所需的 Python，影片已可播放。",
    ),
    "loading.link": (
        "Loading Python. This is the opening picture; your link's comes next.",
        "Загружается Python. Пока это начальная картинка, затем будет картинка по ссылке.",
        "正在載入 Python。這是初始畫面，連結指定的畫面稍後顯示。",
    ),
    "loading.again": ("Starting Python again…", "Python запускается заново…", "正在重新啟動 Python…"),
    "failed": (
        "Python could not be loaded, so the controls are off. The opening run still plays as a film.",
        "Python не загрузился, поэтому настройки отключены. Начальный запуск можно смотреть как фильм.",
        "無法載入 Python，控制項已停用。初始的執行過程仍可當作影片播放。",
    ),
    "failed.disk": (
        "Opened from disk, this offline page is only a film. "
        "For the controls, put its folder on a web server.",
        "Открытая с диска, эта страница — только фильм. Для настроек поместите её папку на веб-сервер.",
        "從磁碟開啟時，此離線頁面只能播放影片。若要使用控制項，請將資料夾放到網頁伺服器上。",
    ),
    "failed.link": (
        "Python could not be loaded, so the controls are off. This is the opening run, and not your link's.",
        "Python не загрузился, поэтому настройки отключены. Это начальный запуск, а не запуск по ссылке.",
        "無法載入 Python，控制項已停用。這是初始的執行過程，並非連結指定的內容。",
    ),
    "retry": ("Try again", "Повторить", "再試一次"),
    "crashed": (
        "That did not work: {error}",
        "Не получилось: {error}",
        "無法完成：{error}",
    ),
    "loads.cdn": (
        "This page loads Pyodide {version} and numpy from {host}, and nothing else.",
        "Страница загружает Pyodide {version} и numpy с {host} и больше ничего.",
        "本頁只從 {host} 載入 Pyodide {version} 與 numpy。",
    ),
    "loads.offline": (
        "This page loads Pyodide {version} and numpy from the folder beside it, and nothing else.",
        "Страница загружает Pyodide {version} и numpy из соседней папки и больше ничего.",
        "本頁只從旁邊的資料夾載入 Pyodide {version} 與 numpy。",
    ),
    "private": (
        "Your data and code stay in your browser. "
        "The address holds the settings and the step, so you can share it.",
        "Ваши данные и код остаются в браузере. Адрес хранит настройки и шаг, им можно поделиться.",
        "你的資料與程式碼只留在瀏覽器中。網址記錄了設定與步驟，可直接分享。",
    ),
    "credit": (
        "Made with emviz. The algorithms follow Evgeny Borisov's article (2013):",
        "Сделано в emviz. Алгоритмы — по статье Евгения Борисова (2013):",
        "以 emviz 製作。演算法依據 Evgeny Borisov 的文章（2013）：",
    ),
    "licence": (
        "emviz is under the MIT licence",
        "emviz распространяется по лицензии MIT",
        "emviz 採用 MIT 授權",
    ),
    "points.unkept": (
        "This browser will not keep your points after a reload. Save them as a CSV file first.",
        "Браузер не сохранит ваши точки после перезагрузки. Сначала сохраните их в файл CSV.",
        "此瀏覽器在重新載入後不會保留你的資料點，請先儲存為 CSV 檔。",
    ),
    # What is refused
    "refused": ("{error}.", "{error}.", "{error}。"),
    "address.bad": (
        "The link was not followed: {error}.",
        "Ссылка не открыта: {error}.",
        "未套用此連結：{error}。",
    ),
    "address.own": (
        "The address was made with drawn or opened points, which it does not hold. Open their CSV file.",
        "Адрес создан для нарисованных или открытых точек, а их в нём нет. Откройте их файл CSV.",
        "此網址使用了手繪或自行開啟的資料點，但網址不含這些點。請開啟對應的 CSV 檔。",
    ),
    "file.bad": (
        "The file was not read: {error}. This page does best with a plain CSV, one point to a row.",
        "Файл не прочитан: {error}. Лучше всего подходит простой CSV, по точке в строке.",
        "無法讀取檔案：{error}。本頁最適合每列一個點的單純 CSV 檔。",
    ),
    "file.kind": (
        "This page reads text tables. Save the file as CSV, and open that.",
        "Страница читает текстовые таблицы. Сохраните файл как CSV и откройте его.",
        "本頁只能讀取文字表格。請將檔案另存為 CSV 後再開啟。",
    ),
    "file.large": (
        "This page reads files of up to 10 MB; take a sample of the rows.",
        "Страница читает файлы до 10 МБ; оставьте часть строк.",
        "本頁最多讀取 10 MB 的檔案，請只取部分資料列。",
    ),
    "file.long": (
        "This page fits up to {error} points; take a sample of the rows.",
        "Страница обрабатывает до {error} точек; оставьте часть строк.",
        "本頁最多處理 {error} 個點，請只取部分資料列。",
    ),
    # The examples
    "example": ("Example", "Пример", "範例"),
    "predict": ("Predict first.", "Сначала предскажите.", "先預測。"),
    "find_out": ("Play, and find out", "Запустить и проверить", "播放並驗證"),
    "answer": ("Why?", "Почему?", "為什麼？"),
    # The editor
    "editor.about": (
        "Fill in each gap (...), one step at a time. "
        "Your steps are checked, and then run on the data and the k "
        "of the first tab, bugs and all.",
        "Заполните пропуски (...), по одному шагу за раз. "
        "Шаги будут проверены и запущены, со всеми ошибками, "
        "на данных и с k из первой вкладки.",
        "請填入每個空格（...），一次完成一個步驟。你的程式會先受檢查，"
        "再連同錯誤一起，以第一個分頁的資料與 k 執行。",
    ),
    "editor.label": ("Your E-step and M-step", "Ваши E-шаг и M-шаг", "你的 E 步驟與 M 步驟"),
    "editor.keys": (
        "Ctrl+Enter runs. Tab indents; Esc and then Tab leaves.",
        "Ctrl+Enter — запуск. Tab — отступ; Esc, затем Tab — выход.",
        "Ctrl+Enter 執行。Tab 縮排；先按 Esc 再按 Tab 可離開。",
    ),
    "editor.unkept": (
        "This browser will not keep your text after a reload. Copy it elsewhere first.",
        "Браузер не сохранит текст после перезагрузки. Сначала скопируйте его.",
        "此瀏覽器在重新載入後不會保留你的程式，請先另行複製。",
    ),
    "editor.run": ("Check and run", "Проверить и запустить", "檢查並執行"),
    "editor.stop": ("Stop", "Стоп", "停止"),
    "editor.reset": ("Start over", "Начать заново", "重新開始"),
    "editor.sure": ("Throw your text away?", "Удалить ваш текст?", "要捨棄你的程式嗎？"),
    "editor.running": ("Running…", "Выполняется…", "執行中…"),
    "editor.stopped": ("Stopped.", "Остановлено.", "已停止。"),
    "editor.right": (
        "{step} agrees with the engine.",
        "{step} совпадает с эталоном.",
        "{step} 與引擎的結果一致。",
    ),
    "editor.wrong": (
        "{step} does not agree with the engine.",
        "{step} не совпадает с эталоном.",
        "{step} 與引擎的結果不一致。",
    ),
    "editor.open": (
        "{step} is not finished, so emviz's own is used.",
        "{step} не дописан, вместо него работает эталон.",
        "{step} 尚未完成，暫以引擎的代替。",
    ),
    "editor.engines": (
        "This picture is the engine's run, and not yours.",
        "На картинке запуск эталона, а не ваш.",
        "圖中是引擎的執行結果，不是你的。",
    ),
    "editor.singular": (
        "The run broke off, though the check passed. On some data even right steps make a Σ singular. "
        "Try another k, or other data.",
        "Запуск прервался, хотя проверка пройдена. На некоторых данных и верные шаги дают вырожденную Σ. "
        "Возьмите другое k или другие данные.",
        "檢查已通過，執行卻中斷了。在某些資料上，正確的步驟也會使 Σ 奇異。請換個 k 或其他資料。",
    ),
    "editor.line": ("An error in line {line}.", "Ошибка в строке {line}.", "第 {line} 行有錯誤。"),
    "editor.failed": ("It could not be run.", "Запустить не удалось.", "無法執行。"),
}
FILLED_IN_HERE = ("loads.cdn", "loads.offline")
OF_THE_EXPLORER = (
    "pointer",
    "future",
    "fitting",
    *(f"{name}{tip}" for name in (*RADII, "undo", "clear") for tip in ("", ".tip")),
)


def say(lang: str, key: str, **values: object) -> str:
    return WORDS[key][LANGUAGES.index(lang)].format(**values)


def page_words(state: State) -> dict[str, str]:
    """All that page.js may show, by key."""
    lang = state.look.lang
    words = {key: texts[LANGUAGES.index(lang)] for key, texts in WORDS.items()}
    words |= {key: say(lang, key, version=VERSION, host=urlsplit(CDN).hostname) for key in FILLED_IN_HERE}
    words |= (
        {key: captions.say(lang, key) for key in OF_THE_EXPLORER} | view_words(lang) | failures.words(lang)
    )
    usable = {name for name, shown in state.controls().items() if shown.applies}
    usable |= {"pointer"} if state.drawing.hit_test else set()
    to_try: list[str] = [
        name for name in ("R", "k", "pointer") if name in usable and name in state.opening.wanted
    ]
    if "R" in to_try and rule_of(state.values) != "article":
        to_try.insert(1, "squared")
    words["try"] = ("" if lang == "zh-Hant" else " ").join(words[f"try.{name}"] for name in ("play", *to_try))
    if state.subject.lead.tells_story:
        words["about"] = words["about.story"]
    return words | {"lang": lang, "no_script": captions.say(lang, "player.no_script")}
