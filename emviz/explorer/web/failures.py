"""The words for each example of failure: a name that gives nothing away, a question, and its answer."""

from typing import NamedTuple

from ..captions import LANGUAGES

Texts = tuple[str, str, str]  # in the order of LANGUAGES


class Exercise(NamedTuple):
    name: Texts
    question: Texts
    answer: Texts


EXAMPLES = {
    "slow": Exercise(
        ("Clusters that overlap", "Кластеры перекрываются", "重疊的群集"),
        (
            "Both runs have the same start. B leaps ahead after each iteration, along the way that EM is "
            "going. Which ends first, and by how much?",
            "Начало у запусков общее. B после каждой итерации делает скачок туда, куда идёт EM. "
            "Какой запуск закончится раньше и насколько?",
            "兩次執行的初始值相同。B 在每次迭代後，都沿著 EM 前進的方向跳躍。哪一個先結束？快多少？",
        ),
        (
            "B, in under a tenth of the iterations, and on the same hill. Here many different mixtures are "
            "almost equally likely, so EM takes tiny steps, all in one direction. A leap takes many at once.",
            "B: итераций в десять с лишним раз меньше, а вершина та же. Здесь многие смеси почти равно "
            "правдоподобны, и EM делает крошечные шаги в одну сторону. Скачок заменяет сразу много шагов.",
            "B，迭代次數不到十分之一，而且登上同一座山。這裡有許多混合模型的概似度幾乎相同，"
            "EM 只能朝同一方向小步前進。一次跳躍抵得上許多步。",
        ),
    ),
    "start": Exercise(
        ("Three starts", "Три начала", "三種初始值"),
        (
            "Three components for four clusters, from three starts. "
            "How many different answers will there be?",
            "Три компоненты на четыре кластера и три разных начала. Сколько получится разных ответов?",
            "用三個成分擬合四個群集，並從三種初始值出發。會得到幾種不同的答案？",
        ),
        (
            "Three, and each has converged. So make several runs, and keep the one with the highest log L.",
            "Три, и каждый запуск сошёлся. Поэтому делают несколько запусков и берут тот, где log L выше.",
            "三種，而且都已收斂。因此應多執行幾次，保留 log L 最高的結果。",
        ),
    ),
    "local-optimum": Exercise(
        ("The right k", "Верное k", "正確的 k"),
        (
            "Four components for four clusters. Can EM still go wrong?",
            "Четыре компоненты на четыре кластера. Может ли EM всё же ошибиться?",
            "用四個成分擬合四個群集。EM 還可能出錯嗎？",
        ),
        (
            "Yes. In A, two components share a cluster and one covers two. The way out leads through worse "
            "fits, and EM never goes downhill.",
            "Да. В A две компоненты делят один кластер, а одна накрывает два. Выход лежит через худшие "
            "решения, а EM никогда не спускается.",
            "會。在 A 中，兩個成分擠在同一群集，另一個卻涵蓋兩群。要脫困得先經過較差的解，而 EM 從不走下坡。",
        ),
    ),
    "collapse": Exercise(
        ("A point by itself", "Одинокая точка", "孤立的點"),
        (
            "Which run will end with the higher log L? Which will describe the points better?",
            "У какого запуска log L будет выше? Какой лучше опишет точки?",
            "哪一個最後的 log L 較高？哪一個較能描述這些點？",
        ),
        (
            "A ends higher, and is useless: "
            "one component has shrunk onto a point, where its density can grow "
            "without limit. A shared variance is held open by the other points, and a prior by belief.",
            "У A log L выше, но он бесполезен: компонента сжалась в точку, где плотность растёт без предела. "
            "Общей дисперсии не дают сжаться остальные точки; помогает и априорное распределение.",
            "A 較高，卻沒有用：一個成分縮到單一點上，"
            "密度可以無限增大。共用的變異數則被其他點撐住，先驗也有同樣的作用。",
        ),
    ),
    "plateau": Exercise(
        ("Two values of δ", "Два значения δ", "兩種 δ"),
        (
            "Both runs have the same start, and only δ differs. Will they end at about the same log L?",
            "Начало у запусков общее, различается только δ. Будет ли log L в конце примерно одинаковым?",
            "兩次執行的初始值相同，只有 δ 不同。最後的 log L 會差不多嗎？",
        ),
        (
            "No. Near a saddle all changes slowly, "
            "and A takes that for convergence. B waits for over a hundred "
            "iterations, and then climbs far higher.",
            "Нет. Около седла всё меняется медленно, и A принимает это за сходимость. B ждёт более ста "
            "итераций, а затем поднимается гораздо выше.",
            "不會。在鞍點附近一切變化都很慢，A 誤以為已經收斂。B 等了一百多次迭代，之後大幅上升。",
        ),
    ),
    "wrong-k": Exercise(
        ("Three values of k", "Три значения k", "三種 k"),
        (
            "Of k = 2, 8 and 4, which will have the highest log L? Is that the best fit?",
            "При каком k — 2, 8 или 4 — log L будет выше всего? Лучшая ли это модель?",
            "k = 2、8、4 之中，哪一個的 log L 最高？那是最好的模型嗎？",
        ),
        (
            "k = 8, whose extra components describe accidents of this sample. BIC charges for them, and "
            "prefers 4.",
            "При k = 8, но лишние компоненты описывают случайности выборки. "
            "BIC штрафует за них и выбирает 4.",
            "k = 8，但多出的成分只描述了樣本的偶然起伏。BIC 會為此扣分，因而選擇 4。",
        ),
    ),
    "kmeans": Exercise(
        ("k-means beside EM", "k-средних и EM", "k-means 與 EM"),
        (
            "Two long, tilted clusters, and one start for both methods. Where will k-means cut them?",
            "Два длинных наклонных кластера и общее начало. Где их разрежет метод k-средних?",
            "兩個細長且傾斜的群集，兩種方法的初始值相同。k-means 會從哪裡切開？",
        ),
        (
            "Across both. It can only draw a straight border halfway between two centres. "
            "EM learns the tilt.",
            "Поперёк обоих. Он проводит лишь прямую границу посередине между центрами. EM учитывает наклон.",
            "橫切兩群。它只能在兩個中心的正中間畫一條直線，而 EM 能學到傾斜的方向。",
        ),
    ),
    "outliers": Exercise(
        ("Stray points", "Посторонние точки", "零星的點"),
        (
            "Three clusters, with stray points round them. Will three Gaussians find the clusters?",
            "Три кластера и рассеянные вокруг точки. Найдут ли три гауссианы эти три кластера?",
            "三個群集，周圍散布著一些點。三個高斯分布能找到這三個群集嗎？",
        ),
        (
            "No. Every point must get some density, so one Gaussian goes to the strays. "
            "B has a uniform component for them.",
            "Нет. Плотность нужна каждой точке, и одна гауссиана уходит на выбросы. "
            "В B для них есть равномерная компонента.",
            "不能。每個點都必須分到一些密度，所以有一個高斯分布被離群值占去。"
            "B 另有一個均勻分布的成分來容納它們。",
        ),
    ),
}
ONE = ("one start", "одно начало", "一種初始值")
ANOTHER = ("another", "другое", "另一種")
LABELS: dict[str, list[Texts | str]] = {  # of the runs; those of `example` name the remedy
    "slow": [("plain EM", "обычный EM", "一般 EM"), ("with leaps", "со скачками", "加上跳躍")],
    "start": [ONE, ANOTHER, ("a third", "третье", "第三種")],
    "local-optimum": [ONE, ANOTHER],
    "collapse": [
        ("any variances", "любые дисперсии", "任意變異數"),
        ("one variance", "общая дисперсия", "共用變異數"),
        ("a prior", "априорное", "先驗"),
    ],
    "plateau": ["δ = 0.001", "δ = 0.00001"],
    "wrong-k": ["k = 2", "k = 8", "k = 4"],
    "kmeans": [("k-means", "k-средних", "k-means"), "EM"],
    "outliers": [("three Gaussians", "три гауссианы", "三個高斯分布"), ("and noise", "и шум", "加上雜訊")],
}


def words(lang: str) -> dict[str, str]:
    """By keys such as "question slow"."""
    return {
        f"{part} {name}": texts[LANGUAGES.index(lang)]
        for name, example in EXAMPLES.items()
        for part, texts in example._asdict().items()
    }


def labels(lang: str, name: str) -> list[str]:
    return [label if isinstance(label, str) else label[LANGUAGES.index(lang)] for label in LABELS[name]]
