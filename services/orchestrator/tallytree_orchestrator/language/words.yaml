# Words and phrases by what they do in a message. All languages are tried at once.
en:
  # A message made of these and of fillers is small talk.
  greetings: [hi, hello, hey, howdy, greetings, good morning, good afternoon, good evening, good day,
    how are you, help, what can you do, what do you do, what can i ask, how can you help,
    what can you help, how does this work, who are you, what are you]
  thanks: [thanks, thank you, bye, goodbye, cheers]
  # These say nothing about what is wanted.
  fillers: [a, an, the, please, ok, okay, and, also, so, well, there, here, again, just, that, this,
    for me, with, a lot, very much, by the way, btw, fyi, actually, now, tallytree]
  # These may stand around a fact.
  remembering: [remember, memorize, memorise, note, keep in mind, bear in mind, "don't forget",
    do not forget, for the record, just so you know, for your information, from now on, can you,
    could you, would you, will you, i want you to, i need you to, "i'd like you to",
    i would like you to, the following, oh, "yes", but, then]
  # A message that opens with one of these asks for a fact to be kept.
  keeping: [remember, memorize, memorise, note that, keep in mind, bear in mind, "don't forget",
    do not forget, for the record, from now on]
  # A request with one of these is meant to hold for later pages too.
  lasting: [from now on, from here on, going forward, henceforth, by default]
  # A fact with one of these sounds like a filter for later pages.
  restricting: [only, exclude, excludes, excluding, ignore, leave out, "don't count", do not count,
    "don't include", do not include, always show, never show]
  joints: [and, so, then, but]
  first_person: [i, me, my, mine, myself, we, us, our, ours]
  questions: [what, which, who, where, when, tell me, remind me, do i, am i, are we, do we, do you]
  # These hold a question together, and are not looked for in a fact.
  grammar: [is, are, am, was, were, be, do, does, did, have, has, s, m, re, ve, you, know, told,
    tell, said, say, about, of, in, on, at, to, for, from, it]
  # Nor do these say what a line is about.
  minor: [how, why, will, would, should, can, could, had, been, not, t, ll, d, if, or, as, by, they,
    he, she, their, his, her, your, any, anything, anyone, yeah, think, going, get, got]
  negations: [not, "no", never, "don't", "doesn't", "isn't", "aren't"]
  everything: [all, everything, memories]
  # These ask about a meeting.
  speaking: [say, says, said, mention, mentioned, discuss, discussed, talk about, talked about,
    suggest, suggested, propose, proposed, promise, promised]
  own_speaking: [i, you]
  anyone: [who, anyone, anybody, they, was said, was discussed]
  meetings: [meeting, the call, transcript, decide, decided, agree, agreed]
  # A summary favours a line with one of these.
  deciding: [decide, decided, decision, agree, agreed, will, "let's", must, deadline, action item]
  # These may surround the choice of an option.
  choosing: [by, use, option, number, i mean, i meant]
  # These say which option, from the first on. A | separates spellings.
  ordinals: [first|first one, second|second one, third|third one, fourth|fourth one,
    fifth|fifth one, sixth|sixth one]
  # These begin the answer to an approval.
  approving: [approve]
  rejecting: [reject]
  editing: [edit]
  # These answer one too, but only by themselves or, for a refusal, before a comma.
  agreeing: ["yes", "y", ok, okay, go ahead, approved]
  refusing: ["no", "n", cancel]
  politeness: [please, thanks, thank you, it]
ru:
  greetings: [привет, здравствуй, здравствуйте, добрый день, доброе утро, добрый вечер, помощь,
    что ты умеешь, что ты можешь, что вы умеете, кто ты]
  thanks: [спасибо, благодарю, пока, до свидания]
  fillers: [пожалуйста, и, а, ещё, еще, кстати, большое, теперь, это]
  remembering: [запомни что, запомните что, запомни, запомните, учти что, учти, имей в виду что,
    имей в виду, не забудь что, не забудь]
  keeping: [запомни, запомните, учти, учтите, имей в виду, имейте в виду, не забудь, не забудьте]
  lasting: [отныне, впредь, с этого момента, по умолчанию]
  restricting: [только, исключай, исключает, не учитывай, не учитываются, не включает, не входят,
    всегда показывай]
  joints: [и, а, но]
  first_person: [я, меня, мне, обо мне, мой, моя, моё, мое, мои, моего, моей, мы, нас, наш, наша,
    наше, наши]
  questions: [что, какой, какая, какое, какие, кто, где, когда, как, напомни]
  grammar: [у, о, в, на, ли, ты, вы, знаешь, знаете, помнишь]
  minor: [почему, зачем, не, с, к, по, за, из, об, про, для, он, она, они, их, бы, же, ну, да, вот,
    было, был, была, будет]
  negations: [не, нет, никогда]
  everything: [всё, все, воспоминания]
  speaking: [сказал, сказала, сказали, сказано, говорил, говорила, говорили, обсуждали, обсудили,
    упомянул, упомянула, предложил, предложила, предложили, обещал, обещала]
  own_speaking: [я, ты]
  anyone: [кто, они, было сказано]
  meetings: [встрече, встречи, совещании, совещания, созвоне, собрании, решили, договорились]
  deciding: [решили, решено, договорились, срок, нужно, должен, должна, сделаю, подготовлю]
  choosing: [по, вариант, номер]
  ordinals: [первый|первое|первая, второй|второе|вторая, третий|третье|третья,
    четвёртый|четвертый|четвёртое|четвертое, пятый|пятое, шестой|шестое]
  approving: [одобрить]
  rejecting: [отклонить, отклоняю]
  editing: [изменить, исправить]
  agreeing: [да, ок, хорошо, давай, одобряю, подтвердить, подтверждаю]
  refusing: [нет, отмена]
  politeness: [пожалуйста, спасибо]
zh:
  greetings: [你好, 您好, 嗨, 早上好, 晚上好, 帮助, 你能做什么, 你会做什么, 你可以做什么, 你是谁]
  thanks: [谢谢你, 谢谢, 多谢, 再见]
  fillers: [请, 啊, 呀, 吧, 了, 另外, 还有, 现在]
  remembering: [记住, 记一下, 别忘了]
  keeping: [记住, 记一下, 别忘了]
  lasting: [从现在起, 从现在开始, 从今以后, 今后, 以后都, 默认]
  restricting: [只看, 只要, 只算, 只统计, 只关心, 排除, 不计入, 不包括, 不含]
  joints: [然后, 所以]
  first_person: [我们, 我]
  questions: [什么, 哪里, 哪个, 哪, 谁, 几月, 什么时候, 吗]
  grammar: [的, 是, 在, 呢, 你, 知道, 记得, 关于]
  minor: [为什么, 怎么, 他, 她, 们, 对, 和, 也, 就, 都, 这, 那, 个, 有, 过, 上, 中]
  negations: [不, 没]
  everything: [全部, 所有, 一切, 记忆]
  speaking: [说了, 说过, 怎么说, 说什么, 提到, 讨论了, 讨论过, 谈到, 建议了]
  own_speaking: [我说, 你说]
  anyone: [谁, 有人, 他们]
  meetings: [会议, 会上, 开会, 决定]
  deciding: [决定, 同意, 负责, 截止, 必须, 确定]
  choosing: [按, 选, 用, 选项, 第, 个, 项]
  ordinals: [一, 二, 三, 四, 五, 六]
  approving: [批准]
  rejecting: [拒绝, 驳回, 不批准]
  editing: [修改, 编辑]
  agreeing: [是, 是的, 好, 好的, 可以, 同意, 确认]
  refusing: [不, 不要, 不行, 不同意, 否, 取消]
  politeness: [请, 谢谢, 吧]
