"""The English verbs with which rules give orders."""

_WORDS = """
accept access account acknowledge acquire act adapt add address adhere adjust adopt aim alert align
allocate allow analyse analyze annotate answer anticipate append apply approve archive arrange ask
assert assess assist assign assume attach audit authenticate authorise authorize automate avoid
await back balance ban base batch be begin benchmark bind block break bring build bump bundle cache
call cancel cap capitalise capitalize capture cast catch centralise centralize chain change check
choose cite clarify clean clear close co-locate collect colocate combine comment commit communicate
compare compile complete comply compose compress compute conduct configure confirm conform connect
consider consolidate constrain construct consult continue convert copy cover create customize
debounce debug declare decompose decouple default defer define delegate delete demonstrate depend
deploy deprecate derive describe design destructure detect determine develop disable disallow
discuss dispatch display dispose distinguish divide do document drop edit eliminate embed embrace
emit emphasise emphasize employ enable encapsulate enclose encode encourage encrypt end enforce
enhance ensure escalate escape establish evaluate exclude execute exit expect explain export expose
express extend externalize extract fail fall favor favour fetch fill filter find finish fix flag
flush focus follow forbid force format freeze gather generate get give go group guard guide handle
hash have hide highlight hold honor honour identify ignore implement import improve include
incorporate increase indent index indicate infer inform inherit initialise initialize inject inline
insert inspect install instantiate instrument integrate introduce invalidate invoke isolate iterate
join justify keep know label launch lazy-load lean leave let leverage limit link lint list load
localize locate lock log look maintain make manage map mark match maximise maximize measure memoize
mention merge migrate minify minimise minimize mirror mock model modify modularize monitor mount
move mutate name narrow nest normalise normalize notify obey obtain offer omit open opt optimise
optimize order organise organize output override paginate parameterize parse partition pass perform
persist pick pin place plan poll practice precede prefer prefetch prefix preload prepare present
preserve prevent print prioritise prioritize proceed process produce profile prohibit promote
propagate propose protect provide publish pull push put query queue quote raise rate-limit reach
read rebase recommend record redact reduce refactor refer reference refrain refresh refuse
regenerate register reject release rely remember remove rename render repeat replace reply report
represent request require reserve reset resolve respect respond restart restore restrict retain
rethrow retry return reuse revert review revise revoke rewrite roll rotate round route run sanitise
sanitize save say scale scan schedule scope search secure seek select send separate serialise
serialize serve set share ship show sign simplify simulate skip sort specify spell split squash
stage standardise standardize start state stay stick stop store stream strip strive structure stub
submit subscribe suffix suggest summarise summarize supply support suppress surface surround switch
sync synchronize tag take target tell terminate test think throttle throw touch trace track
transform translate treat trigger trim truncate trust try tune turn type understand update upgrade
upload use utilise utilize validate verify version wait warn watch wrap write
"""

VERBS = frozenset(_WORDS.split())
