"""The words and patterns by which values are known. English is fullest; learning covers more.

Every repeat is bounded, so a search takes time in proportion to the text.
"""

import re


def _any(words: str) -> str:
    """Join alternatives that white space separates. An underscore stands for a space."""
    return f"(?:{'|'.join(words.split())})".replace("_", " ")


def _words(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z]){_any(words)}(?![a-z])", re.IGNORECASE)


def _ending(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z]){_any(words)}[\s:=#(\"'：]{{0,4}}$")


NUMBER = r"(?:\d{1,3}(?: \d{3}){1,4}(?!\d)|\d{1,40})(?:[.,']\d{1,12}){0,6}"
_CURRENCY = _any("usd eur gbp chf jpy cny inr cad aud nzd sek nok dkk pln czk brl mxn rub btc kr")
_SIGN = "[$€£¥₹₽₩₺₪₫฿¢￥]"
_MONEY_NAME = _any("dollars? euros? pounds? cents? yen zł kč руб tl lei")
PRICE = (
    rf"(?:{_SIGN}|\b(?:{_CURRENCY}|rs\.?)) ?{NUMBER}"
    rf"|(?<!\d){NUMBER}(?:,-)? ?(?:{_SIGN}|[元円원]|(?:{_CURRENCY}|{_MONEY_NAME})\b)"
)

MONTHS = (
    "january januar janvier enero gennaio jan",
    "february februar février febrero febbraio feb",
    "march märz mars marzo mar",
    "april avril abril aprile apr",
    "may mai mayo maggio",
    "june juni juin junio giugno jun",
    "july juli juillet julio luglio jul",
    "august août agosto aug",
    "september septembre septiembre settembre sept sep",
    "october oktober octobre octubre ottobre oct okt",
    "november novembre noviembre nov",
    "december dezember décembre diciembre dicembre dec dez",
)
_MONTH = rf"{_any(' '.join(MONTHS))}\b\.?"
_WEEKDAY = (
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch)\b"
)
_TIME = (
    r"\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?: ?[ap]m\b)?"
    r"(?:z\b| ?[+-]\d\d:?\d\d(?<!-\d\d:\d\d)| (?:utc|gmt|[ecmp][sd]t|ces?t|bst|uhr)\b)?"
)
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_CALENDAR = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d{4}年\d\d?月\d\d?日"
    rf"|{_DAY} (?:de |of )?{_MONTH}(?:,? (?:de )?\d{{4}})?|{_MONTH} {_DAY}(?:,? \d{{4}})?"
)
DATE = (
    rf"(?<![a-z\d])(?:(?:{_WEEKDAY},? )?(?:{_CALENDAR})(?:(?:t|,? (?:at |um |- )?){_TIME})?"
    rf"|{_TIME})(?!\d)"
)

_SPAN = _any(
    """seconds? secs? minutes? mins? hours? hrs? days? weeks? wks? months? mos? years? yrs?
    sekunden? minuten? std stunden? tag(?:en)? wochen? monat(?:en)? jahr(?:en)? secondes? heures?
    jours? semaines? mois ans? segundos? minutos? horas? d[ií]as? semanas? mes(?:es)? a[ñn]os?
    minut[oi] or[ae] giorn[oi] uur dag(?:en)? секунд[уы]? минут[уы]? час(?:а|ов)? день дн(?:я|ей)
    [smhdwy]"""
)
_FEW = _any(r"\d{1,4} an? one a_few few several eine[mr] une? una quelques")
_AMOUNT = rf"{_FEW} ?{_SPAN}\b(?:,? (?:and )?\d\d? ?{_SPAN}\b){{0,2}}"
_NEAR_DAY = _any("today yesterday heute gestern aujourd'hui hoy ayer сегодня вчера")
_JUST_NOW = _any(
    "just_now moments_ago a_moment_ago seconds_ago yesterday gerade_eben gestern ayer вчера"
    " last_(?:week|month|year)"
)
AGE = (
    rf"\b(?:(?:about |almost |over (?=\d\d? years)|less than (?=a minute))?{_AMOUNT}"
    rf" (?:ago|fa|geleden|назад|atrás)\b|(?:vor|il y a|hace|há) {_AMOUNT}"
    rf"|{_NEAR_DAY},? (?:at |um |à )?{_TIME}|{_JUST_NOW}\b|today$)"
    r"|\d{1,4} ?(?:秒|分钟|分鐘|分|小时|小時|時間|天|日|周|週間|个月|か月|ヶ月|年)前|刚刚|昨天"
)

_COUNTED = _any(
    """views? pageviews? visits? visitors? hits? likes? upvotes? shares? retweets? reactions?
    followers? subscribers? comments? repl(?:y|ies) reads downloads? watchers? guests?_online
    (?:users?|members?|people|person|guests?|others?|readers?)_(?:(?:are|is)_)?(?:currently_)?(?:online|viewing|watching|looking|reading|browsing)
    online aufrufe besucher kommentare? vues visites commentaires? visitas comentarios?
    просмотр(?:а|ов)? комментари(?:й|я|ев)"""
)
COUNT = (
    rf"(?<![a-z\d])(?:{NUMBER}[km]?\+?|no) (?:page |total |unique )?{_COUNTED}\b"
    rf"|\b(?:viewed|read|seen|visited|accessed|downloaded|shared) {NUMBER} times?\b"
    rf"|(?<!\d){NUMBER} ?(?:次浏览|次阅读|次查看|条评论|人在线|回視聴)"
)
_AFTER_TOKEN_NAME = r"(?:(?<=token: )|(?<=nonce: )|(?<=token=)|(?<=session id: ))"
CODE = (
    r"(?<![a-z\d])(?=[a-z_-]{0,40}\d)[a-z\d]{1,500}(?:[_.+-][a-z\d]{1,500}){0,12}={0,2}"
    rf"|{_AFTER_TOKEN_NAME}[a-z_-]{{8,200}}"
)
WORDY_VALUE = (
    rf"{_JUST_NOW}|ago\b|today$|vor ein|il y a|hace un|\bno |token|nonce|session|刚刚|昨天"
)

LIMIT_BEFORE = _ending("(?:more|less|fewer)_than at_(?:least|most) up_to max(?:imum)? first within")
TERM = _words("must shall if unless includes? included limit(?:ed)? allow(?:s|ed)? purchased")
QUOTA = re.compile(r"\s*(?:/|per\b|an? (?:day|month|year)|each\b|included|monthly|pro\b)")
YEARS = _words("years? jahr(?:en)? ans? a[ñn]os?")
BYLINE = _words("posted submitted updated edited published asked answered wrote said by")
DEADLINE = _words(
    "deadline due ends? starts? begins? opens? closes? expires? until departs? arrives? effective"
)
NOW = _words(
    """generated rendered served retrieved fetched loaded printed cached refreshed timestamp now
    (?:server|current|local)_(?:time|date) today_is today's_date the_time_is clock generiert"""
)
UPDATED = _words("updated? checked as_of modified synced stand aktualisiert last_seen")
TIME_OF_DAY = re.compile(r"\d:\d\d")
WITH_SECONDS = re.compile(r"\d:\d\d:\d\d")
COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright)(?: ?\d{4} ?[-–])?\s*$")
TIMING = _ending(
    "(?:generated|rendered|served|loaded|created|processed)_in took elapsed(?:_ms)? uptime"
    " (?:load|render|response|query|execution)_time latency(?:_ms)?"
)
STAMP_BEFORE = _ending("time timestamp ts now (?:generated|rendered|served|updated)(?:_at)? date")
TOKEN_BEFORE = _ending(
    """token nonce csrf xsrf etag cursor sid request session(?:_key)? trace cache_?buster
    (?:request|session|trace|ray|correlation|visitor|tracking|render|build)[-\\s]?id(?:_is)?"""
)
COUNT_BEFORE = _ending(
    rf"""{_COUNTED}(?:_(?:count|today|so_far|now))? visitor_(?:number|no\.?) counter
    total_(?:posts|topics|threads|members) page_\d+_of 浏览量? 阅读量? 访问量"""
)
COUNT_NAME = _words(f"{_COUNTED} counter")
MONEY = _words(
    rf"""prices? priced costs? fees? fares? rates? rent salary amount total subtotal balance bid
    sale pay charge premium tariff preise? prix precio prezzo prijs цена 价格 価格 {_CURRENCY}
    per_(?:month|year|night) cents"""
)
FACT_BEFORE = _words(
    """version release build chapter episode issue section article clause phone tel fax iban account
    wallet address checksum sha\\d* md5 fingerprint stock available remaining left quantity seats
    coupon code sku model revision edition"""
)
STOCK = _words("stock qty quantity inventory availability units spots rooms tickets bestand")
UNIT = re.compile(
    r"\s*(?:%|°|(?:percent|days?|weeks?|months?|years?|hours?|[kmgt]b|kg|km|left|in stock"
    r"|available|remaining|seats?|tickets?)\b)"
)
DECIMAL_OR_VERSION = re.compile(r"\d+[.,]\d\d?|v?\d+(?:\.\d\d?)+\S*|v\d+", re.IGNORECASE)
_CART = r"""add(?:_item)?_to_(?:my_|your_|shopping_)?(?:cart|basket|bag|trolley)
    in_den_(?:warenkorb|einkaufswagen) ajouter_au_panier añadir_a(?:l|_la)_(?:carrito|cesta)
    agregar_al_carrito aggiungi_al_carrello in_winkel(?:wagen|mand)\w* adicionar_ao_carrinho
    (?:dodaj_)?do_koszyka lägg_i_(?:varu|kund)\w+ (?:добавить_)?в_корзину 加入购物车 カートに\w+"""
_BUY = rf"""{_CART} buy(?:_it)?_now buy(?=\W*$) pre-?order order_now (?:jetzt_)?kaufen
    acheter comprar acquista купить 立即购买"""
_SOLD_OUT = r"""out[-\s]of[-\s]stock sold[-\s]?out not_in_stock no_stock (?<!\d)0_in_stock
    (?:currently_|temporarily_)?(?:unavailable|not_available) no_longer_available back-?order(?:ed)?
    (?:notify|e-?mail)_me(?:_when.*|$) ausverkauft
    nicht_(?:mehr_)?(?:lieferbar|verfügbar|vorrätig|auf_lager) épuisée? rupture_de_stock
    indisponible agotad[oa] sin_stock esaurit[oa] non_disponibile uitverkocht niet_op_voorraad
    esgotado niedostępny slutsåld нет_в_наличии 缺货 售罄 売り切れ 在庫切れ 在庫なし"""
_IN_STOCK = """in[-\\s]stock available_now auf_lager lieferbar vorrätig en_stock op_voorraad
    в_наличии 有货 在庫あり"""
ADD_TO_CART, BUY, SOLD_OUT, IN_STOCK = map(_words, (_CART, _BUY, _SOLD_OUT, _IN_STOCK))
ORDER = _words(f"{_BUY} buy book reserve register enroll? apply_now get_tickets buchen réserver")
AVAILABILITY = _words(f"{_SOLD_OUT} {_IN_STOCK} {_BUY} available")
