"""Recognises small talk: a text that only greets, thanks or acknowledges, in many languages."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, islice

# Each line is a language's code, and then its phrases. A name may follow these phrases.
_GREETINGS_AND_THANKS = """
af hallo, goeie môre, goeie dag, goeienaand, dankie, baie dankie
am ሰላም, ጤና ይስጥልኝ, አመሰግናለሁ
ar مرحبا, أهلا, أهلا وسهلا, السلام عليكم, وعليكم السلام, صباح الخير, مساء الخير, شكرا, شكرا جزيلا
az salam, sabahınız xeyir, təşəkkürlər, sağ ol
bg здравей, здравейте, добро утро, добър ден, добър вечер, благодаря
bn হ্যালো, হাই, নমস্কার, আসসালামু আলাইকুম, সুপ্রভাত, শুভ সকাল, শুভ সন্ধ্যা, ধন্যবাদ
ca bon dia, bona tarda, bona nit, gràcies, moltes gràcies
cs ahoj, čau, dobrý den, dobré ráno, dobrý večer, děkuji, děkuju, díky
cy helo, shwmae, bore da, prynhawn da, diolch
da hej, goddag, godmorgen, godaften, tak, mange tak
de hallo, moin, servus, grüß gott, grüß dich, grüezi, guten morgen, guten tag, guten abend
de gute nacht, danke, dankeschön, danke schön, danke sehr, danke dir, vielen dank, tschüss
el γεια, γεια σου, γεια σας, καλημέρα, καλησπέρα, ευχαριστώ, ευχαριστώ πολύ
en hi, hello, hey, heya, hiya, yo, howdy, greetings, g'day, morning, evening, afternoon, dear
en good morning, good afternoon, good evening, good day, good night, bye, goodbye, see you
en thanks, thank you, thx, ty, many thanks, cheers, welcome back
es hola, buenas, buen día, buenos días, buenas tardes, buenas noches, saludos, gracias
es muchas gracias, adiós, hasta luego
et tere, tere hommikust, aitäh, tänan
eu kaixo, egun on, eskerrik asko
fa سلام, درود, صبح بخیر, عصر بخیر, ممنون, مرسی, متشکرم, خداحافظ
fi hei, moi, terve, huomenta, hyvää huomenta, hyvää päivää, hyvää iltaa, kiitos, kiitos paljon
fr bonjour, bonsoir, salut, coucou, bonne nuit, merci, merci beaucoup, merci bien, au revoir
ga dia duit, maidin mhaith, go raibh maith agat
gu નમસ્તે, સુપ્રભાત, આભાર
ha sannu, ina kwana, na gode
he שלום, היי, הי, אהלן, בוקר טוב, ערב טוב, תודה, תודה רבה
hi नमस्ते, नमस्कार, हैलो, हेलो, हाय, सुप्रभात, शुभ संध्या, धन्यवाद, शुक्रिया, namaste, shukriya
hr bok, zdravo, dobro jutro, dobar dan, dobra večer, hvala, hvala lijepa
hu szia, sziasztok, jó reggelt, jó napot, jó estét, köszönöm, köszönöm szépen, köszi
hy բարև, բարև ձեզ, բարի լույս, շնորհակալություն
id halo, hai, selamat pagi, selamat siang, selamat sore, selamat malam, terima kasih, makasih
is halló, góðan daginn, takk fyrir
it buonanotte, ehi
it ciao, salve, buongiorno, buon giorno, buonasera, buona sera, grazie, grazie mille, arrivederci
ja こんにちは, こんばんは, おはよう, おはようございます, はじめまして, もしもし, やあ, どうも
ja ありがとう, ありがとうございます, ありがとうございました, お疲れ様, お疲れ様です
ka გამარჯობა, დილა მშვიდობისა, მადლობა
kk сәлем, сәлеметсіз бе, рақмет, рахмет
km សួស្តី, ជំរាបសួរ, អរគុណ
kn ನಮಸ್ಕಾರ, ಶುಭೋದಯ, ಧನ್ಯವಾದ, ಧನ್ಯವಾದಗಳು
ko 안녕, 안녕하세요, 안녕하십니까, 좋은 아침, 좋은 아침입니다
ko 감사합니다, 고맙습니다, 고마워, 고마워요
lt labas, sveiki, labas rytas, laba diena, ačiū
lv labdien, labrīt, paldies
ml നമസ്കാരം, ഹലോ, സുപ്രഭാതം, നന്ദി
mr शुभ सकाळ, आभारी आहे
ms helo, selamat petang, selamat tengah hari, assalamualaikum
my မင်္ဂလာပါ, ကျေးဇူးတင်ပါတယ်
nl hoi, goedemorgen, goedemiddag, goedenavond, goedendag, bedankt, dank je, dank je wel, dankjewel
no hei, heisann, god morgen, god dag, god kveld, takk, tusen takk
or ନମସ୍କାର, ସୁପ୍ରଭାତ, ଧନ୍ୟବାଦ
pa ਸਤ ਸ੍ਰੀ ਅਕਾਲ, ਸਤਿ ਸ੍ਰੀ ਅਕਾਲ, ਧੰਨਵਾਦ
pl cześć, witaj, witam, siema, dzień dobry, dobry wieczór, dziękuję, dziękuję bardzo, dzięki
pt olá, oi, bom dia, boa tarde, boa noite, obrigado, obrigada, muito obrigado, valeu, tchau
ro bună, bună ziua, bună dimineața, bună seara, mulțumesc, mersi
ru привет, приветствую, здравствуй, здравствуйте, доброе утро, добрый день, добрый вечер
ru спасибо, большое спасибо, спасибо большое, благодарю, пока
si ආයුබෝවන්, ස්තූතියි
sk dobrý deň, ďakujem, vďaka
sl živjo, dober dan, pozdravljeni
sq përshëndetje, mirëmëngjes, mirëdita, faleminderit
sr здраво, ћао, добро јутро, добар дан, хвала
sv hallå, hejsan, tjena, god morgon, god kväll, tack, tack så mycket
sw jambo, hujambo, mambo, habari, habari za asubuhi, shikamoo, asante, asante sana
ta வணக்கம், காலை வணக்கம், நன்றி
te నమస్కారం, నమస్తే, హలో, శుభోదయం, ధన్యవాదాలు
th สวัสดี, หวัดดี, อรุณสวัสดิ์, ขอบคุณ, ขอบคุณมาก
tl kumusta, kamusta, magandang umaga, magandang hapon, magandang gabi, salamat, maraming salamat
tr merhabalar, selamlar
tr merhaba, selam, günaydın, iyi günler, iyi akşamlar, teşekkürler, teşekkür ederim, sağol
uk привіт, вітаю, добрий день, добрий ранок, доброго ранку, доброго дня, добрий вечір, дякую
ur السلام علیکم, ہیلو, آداب, شکریہ
uz salom, assalomu alaykum, rahmat
vi xin chào, chào, chào buổi sáng, cảm ơn, cám ơn, cảm ơn nhiều
yo ẹ káàárọ̀, báwo ni, ẹ ṣé
zh 你好, 您好, 大家好, 嗨, 哈喽, 哈囉, 早, 早安, 早上好, 上午好, 下午好, 晚上好, 晚安
zh 谢谢, 謝謝, 多谢, 多謝, 感谢, 感謝, 非常感谢, 唔該, 再见, 再見
zu sawubona, ngiyabonga
"""

# Acknowledgements, polite questions and particles.
_OTHER_PHRASES = """
ar كيف حالك, كيف الحال, نعم, حسنا, تمام, طيب, لك, بك
bn কেমন আছেন, কেমন আছো, আপনি, তুমি, হ্যাঁ, ঠিক আছে, আচ্ছা
cs jak se máš, jak se máte, ano, dobře
da hvordan går det, hvordan har du det
de wie geht's, wie gehts, wie geht es, dir, ihnen, ja, nein, gut, sehr gut, alles klar, genau
de bitte, weiter, zusammen, passt, in ordnung, freut mich, schön dich zu sehen, was geht
el τι κάνεις, τι κάνετε, ναι, εντάξει
en ok, okay, k, kk, yes, yeah, yep, yup, no, nope, sure, alright, all right, right, fine, good
en cool, great, nice, perfect, awesome, excellent, got it, understood, i see, agreed, noted, lgtm
en sounds good, looks good, makes sense, that's, that is, that works, no problem, no worries
en please, continue, go on, go ahead, carry on, keep going, proceed, do it, oh, ah, hmm, wow, lol
en how are you, how are you doing, how r u, how's it going, how is it going, how are things
en how do you do, how have you been, what's up, sup, are you there, you there, anyone there
en nice to meet you, pleased to meet you, hope you're well, hope you are well, i hope you are well
en hope you're doing well, i hope you're doing well, i'm fine, i'm good, i am fine, and you
en it's a pleasure to meet you, it is a pleasure to meet you, good to see you, have a nice day
en so much, very much, a lot, for your help, for the help, good job, nice work, well done
es cómo estás, cómo está, cómo te va, qué tal, sí, vale, claro, bien, muy bien, de acuerdo
es perfecto, entendido, por favor, continúa, a todos, qué pasa, mucho gusto, encantado
es encantada, de conocerte, un placer, cómo has estado, cómo va
fa چطوری, خوبی, حال شما چطور است, بله, باشه
fi mitä kuuluu, kyllä, joo, selvä
fr ça va, comment ça va, comment vas-tu, comment allez-vous, oui, non, d'accord, très bien
fr parfait, s'il vous plaît, s'il te plaît, à tous, enchanté, enchantée, quoi de neuf, bonne journée
gu કેમ છો
he מה שלומך, מה נשמע, מה קורה, מה המצב, מה העניינים, כן, בסדר
hi कैसे हो, कैसे हैं, आप, तुम, क्या हाल है, हाँ, हां, जी, ठीक है, अच्छा, kaise ho, theek hai
hi आपसे मिलकर खुशी हुई, आपसे मिलकर अच्छा लगा, कैसा चल रहा है, kya haal hai, aap, tum
hr kako si, kako ste, da, u redu
hu hogy vagy, igen, rendben
id apa kabar, apa khabar, bagaimana kabar, bagaimana kabarmu, senang bertemu, ya, iya, oke, baik
it come stai, come sta, come va, va bene, perfetto, certo, per favore, a tutti, piacere
it piacere di conoscerti
ja 元気, 元気ですか, お元気ですか, よろしく, お願いします, はい, ええ, うん, 了解, 了解です
ja 了解しました, わかりました, 分かりました, 続けて, 続けてください
ja さん, クロード, 調子はどう, 調子はどうですか
ko 네, 예, 응, 좋아요, 알겠습니다, 알겠어요
ko 반갑습니다, 반가워요, 잘 지내세요, 계속, 클로드
ko 만나서 반가워, 만나서 반가워요, 만나서 반갑습니다
nl hoe gaat het, hoe is het, goed, prima, allemaal, tot ziens, tot later
pl jak się masz, co słychać, dobrze, jasne
pt tudo bem, tudo bom, como vai, como está, você, sim, beleza, perfeito, e aí, muito prazer
ro ce faci, bine
ru как дела, как ты, как поживаешь, да, нет, ок, хорошо, ладно, понятно, отлично, продолжай, клод
sv hur mår du, hur är läget, okej, bra
sw yako, gani, ndiyo, sawa
ta எப்படி இருக்கிறீர்கள், சரி
th สบายดีไหม, เป็นไงบ้าง, โอเค, ใช่, ครับ, ค่ะ, คะ, นะ
tl ka, po, oo, sige
tr nasılsın, nasılsınız, naber, nasıl gidiyor, memnun oldum, evet, tamam
uk як справи, так, добре, гаразд
ur آپ کیسے ہیں, ٹھیک ہے, جی
vi bạn, khỏe không, có khỏe không, vâng, được
zh 好, 好的, 是, 是的, 对, 對, 嗯, 行, 可以, 明白, 收到, 知道了, 没问题, 继续, 繼續, 请, 請
zh 在吗, 在嗎, 最近怎么样, 你, 您, 吗, 嗎, 啊, 呀, 吧, 了, 啦
zh 你还好吗, 你還好嗎, 最近如何, 很高兴见到你, 很高興見到你, 很高兴认识你, 很高興認識你
"""

# These may be part of small talk. By themselves they can be a topic, which recall has to find.
_ADDRESS_WORDS = frozenset(
    re.findall(
        r"\S+",
        """claude chatgpt gpt gemini copilot codex assistant bot ai there again today all everyone
        everybody guys folks team my friend buddy mate bro amigo""",
    )
)

# After a greeting these are requests, even with a capital letter.
_COMMANDS = re.compile(
    "build|check|commit|debug|delete|deploy|explain|fix|help|install|lint|merge|publish|push|rebase"
    "|refactor|release|retry|revert|review|run|start|stop|summari[sz]e|tests?|translate|undo|update"
)

_MAX_LENGTH = 200  # characters, apart from those at either end that are in no word
_WORD_CHARACTER = re.compile(r"[^\W_]")
# Accents, Hebrew and Arabic vowel signs, joiners and emoji selectors, which people often leave out.
_OPTIONAL = re.compile("['’\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u200c\u200d\ufe0e\ufe0f]")
# Thai, Burmese, Khmer, Japanese, Chinese and Korean, where each character counts as a word.
_UNSPACED = re.compile(
    "([\u0e00-\u0e7f\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af])"
)
_STRETCHED = re.compile(r"(.)\1+$|(.)\2{2,}")


def is_small_talk(text: str) -> bool:
    """Whether all of the text is known phrases and names. One other word makes it a request."""
    first_letter = _WORD_CHARACTER.search(text)
    if not first_letter:
        return True
    text = text[first_letter.start() :]
    if _WORD_CHARACTER.search(text, _MAX_LENGTH):
        return False
    unread = _words(text[:_MAX_LENGTH])
    pairs = list(islice(unread, 1))
    if pairs and _unstretched(pairs[0][1].casefold()) not in _KNOWN_WORDS:
        return False  # Most texts end here, and reading the other words is slow.
    pairs += unread
    words = tuple(_unstretched(word.casefold()) for _, word in pairs)
    ends = {0}  # the positions up to which the words are small talk
    for start in range(len(words)):
        last_end = min(len(words), start + _MAX_PHRASE_WORDS)
        for end in range(start + 1, last_end + 1) if start in ends else ():
            if words[start:end] in _PHRASES:
                ends.add(end)
            if words[start:end] in _BEFORE_A_NAME and end < len(words) and _is_name(*pairs[end]):
                ends.add(end + 1)
    return len(words) in ends and not _ADDRESS_WORDS.issuperset(words)


def _words(text: str) -> Iterator[tuple[str, str]]:
    """Yield each word without its accents, after the characters that separate it from the last."""
    plain = unicodedata.normalize("NFC", _OPTIONAL.sub("", unicodedata.normalize("NFKD", text)))
    gap = ""
    for is_word, characters in groupby(plain, lambda char: unicodedata.category(char)[0] in "LMN"):
        run = "".join(characters)
        if is_word:
            yield from ((gap, word) for word in _UNSPACED.split(run) if word)
        else:
            gap = run


def _is_name(gap: str, word: str) -> bool:
    """A capital letter shows a name only where no new sentence starts."""
    is_capitalised = word.isalpha() and word.istitle()
    return gap in (" ", ", ") and is_capitalised and not _COMMANDS.fullmatch(word.casefold())


def _unstretched(word: str) -> str:
    """Read "heyyy" as "hey"."""
    return word if word in _KNOWN_WORDS else _STRETCHED.sub(r"\1\2", word)


def _phrases_in(table: str) -> frozenset[tuple[str, ...]]:
    return frozenset(
        tuple(word.casefold() for _, word in _words(phrase))
        for line in table.strip().splitlines()
        for phrase in line.partition(" ")[2].split(", ")
    )


_BEFORE_A_NAME = _phrases_in(_GREETINGS_AND_THANKS)
_PHRASES = _BEFORE_A_NAME | _phrases_in(_OTHER_PHRASES) | {(word,) for word in _ADDRESS_WORDS}
_MAX_PHRASE_WORDS = max(map(len, _PHRASES))
_KNOWN_WORDS = frozenset(word for phrase in _PHRASES for word in phrase)


def may_be_greeting(text: str) -> bool:
    """Judges mostly by shape, so it also works for a greeting that no list has."""
    words = text.split()
    if len(text) > 80 or not words:
        return False
    is_exclaimed = len(words) <= 6 and words[-1][-1] in "!?！？؟"
    return len(words) <= 2 or is_exclaimed or is_small_talk(words[0])
