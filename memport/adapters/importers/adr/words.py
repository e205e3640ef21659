"""The words of ADRs in English, Portuguese, Spanish, French, German, Italian, Dutch, Polish, Russian and Swedish."""

from memport.adapters.formats.folding import phrases
from memport.domain.model.records import AdrStatus


def _by_phrase(**listed: str) -> dict[str, str]:
    return {phrase: meaning for meaning, own in listed.items() for phrase in phrases(own)}


# Headings and labels that say no more than the field's name does.
FIELD_NAMES = _by_phrase(
    title="title, título, titre, titel, titolo, tytuł, заголовок, название",
    status="status, adr status, decision status, estado, estatus, statut, état, stato, статус",
    date="""date, decision date, date of decision, data, data da decisão, fecha, fecha de decisión, date de décision,
        datum, entscheidungsdatum, data della decisione, data decyzji, дата, дата решения, дата принятия""",
    context="""context, context and problem statement, contexto, contexte, kontext, contesto, kontekst, контекст,
        sammanhang, contexto e problema, contexto y problema, contexte et problème, contexte et énoncé du problème,
        kontext und problemstellung, contesto e problema, context en probleemstelling, контекст и постановка задачи""",
    decision="""decision, the decision, decision outcome, decisão, decisão tomada, resultado da decisão,
        resultado de la decisión, decisión tomada, résultat de la décision, décision prise, entscheidung,
        ergebnis der entscheidung, entscheidungsergebnis, beschluss, decisione, esito della decisione, besluit,
        beslissing, decyzja, wynik decyzji, podjęta decyzja, решение, принятое решение, результат решения, beslut""",
    consequences="""consequences, consequências, consecuencias, konsequenzen, folgen, auswirkungen, conseguenze,
        gevolgen, consequenties, konsekwencje, skutki, последствия, следствия, konsekvenser""",
    alternatives="""alternatives, alternatives considered, considered options, alternativas, alternativas consideradas,
        opções consideradas, opciones consideradas, alternatives considérées, alternatives envisagées,
        options envisagées, options considérées, alternativen, betrachtete alternativen, betrachtete optionen,
        alternative, alternative considerate, opzioni considerate, alternatieven, overwogen alternatieven,
        overwogen opties, alternatywy, rozważane alternatywy, rozważane opcje, альтернативы, рассмотренные варианты,
        рассмотренные альтернативы, alternativ, övervägda alternativ""",
)
# Headings that belong to a field and say more, so they stay in its text.
SECTION_NAMES = _by_phrase(
    context="""background, problem, problem statement, motivation, decision drivers, drivers, forces, requirements, why,
        problema, motivação, motivación, antecedentes, problème, problématique, moteurs de décision,
        facteurs de décision, hintergrund, problemstellung, ausgangslage, achtergrond, aanleiding, probleemstelling,
        tło, проблема, предпосылки, bakgrund""",
    decision="""decisions, solution, proposal, proposed solution, outcome, rationale, confirmation, validation, how,
        design, detailed design, proposed design,
        recommendation, chosen option, decisões, solução, justificativa, decisiones, solución, justificación,
        justification, entscheidungen, lösung, begründung, decisioni, soluzione, oplossing, rozwiązanie, uzasadnienie,
        обоснование, lösning, motivering""",
    consequences="""positive consequences, negative consequences, consequence, implications, tradeoffs, trade offs,
        positive konsequenzen, negative konsequenzen, positieve gevolgen, negatieve gevolgen, pozytywne konsekwencje,
        negatywne konsekwencje, положительные последствия, отрицательные последствия, positiva konsekvenser,
        negativa konsekvenser""",
    alternatives="""pros and cons, options, options considered, considered alternatives, rejected alternatives, opções,
        prós e contras, opciones, pros y contras, avantages et inconvénients, optionen, vor und nachteile, opzioni,
        pro e contro, opties, voor en nadelen, opcje, zalety i wady, варианты, плюсы и минусы, för och nackdelar""",
)
# Labels that can mean something else, so they count only where their value fits.
HINT_NAMES = _by_phrase(
    status="state, current status, situação, zustand, toestand, stan, состояние",
    date="""decided, decided on, date decided, created, created on, date created, creation date, updated, last updated,
        last modified, changelog, history, criado em, creado, créé le, erstellt, erstellt am, stand, создано""",
)

_SUPERSEDED = """superseded, superceded, superseeded, replaced, obsoleted, substituíd(o/a), supersedid(o/a),
    suplantad(o/a), superad(o/a), reemplazad(o/a), sustituid(o/a), remplacé(/e), supplanté(/e), ersetzt, abgelöst,
    sostituit(o/a), superat(o/a), rimpiazzat(o/a), vervangen, zastąpion(y/a/e), замен(ён/ена/ено), замещ(ён/ена/ено),
    ersatt"""
_STATUSES: dict[AdrStatus, str] = {
    "proposed": """proposed, proposal, draft, pending, review, in review, under review, under discussion, in discussion,
        in progress, work in progress, wip, rfc, open, propost(o/a), rascunho, pendente, em análise, em discussão,
        em revisão, propuest(o/a), borrador, pendiente, en revisión, proposé(/e), proposition, brouillon, en attente,
        en cours, en discussion, vorgeschlagen, vorschlag, entwurf, offen, in diskussion, in prüfung, bozza, in attesa,
        in revisione, voorgesteld, voorstel, concept, proponowan(y/a/e), zaproponowan(y/a/e), propozycja, szkic,
        предложен(/а/о/ие), черновик, на рассмотрении, föreslag(en/et), förslag, utkast""",
    "accepted": """accepted, approved, adopted, decided, implemented, agreed, active, done, final, ratified, merged,
        amended, aceit(o/a/e), aprovad(o/a), adotad(o/a), implementad(o/a), decidid(o/a), aceptad(o/a), aprobad(o/a),
        adoptad(o/a), vigente, accepté(/e), approuvé(/e), adopté(/e), validé(/e), akzeptiert, angenommen, beschlossen,
        entschieden, genehmigt, umgesetzt, accettat(o/a), approvat(o/a), adottat(o/a), geaccepteerd, aanvaard,
        aangenomen, goedgekeurd, besloten, vastgesteld, zaakceptowan(y/a/e), akceptowan(y/a/e),
        przyjęt(y/a/e), zatwierdzon(y/a/e),
        принят(/а/о), утвержд(ён/ена/ено), одобрен(/а/о), реализован(/а/о), accepter(ad/at), godkän(d/t), antag(en/et),
        beslut(ad/at)""",
    "deprecated": """deprecated, rejected, obsolete, withdrawn, declined, abandoned, reverted, revoked, retired,
        cancel(ed/led), outdated, no longer, depreciad(o/a), descontinuad(o/a), obsolet(/o/a), rejeitad(o/a),
        recusad(o/a), cancelad(o/a), anulad(o/a),
        deprecad(o/a), rechazad(o/a), descartad(o/a), retirad(o/a), en desuso,
        déprécié(/e), rejeté(/e), refusé(/e), abandonné(/e), veraltet, überholt, abgelehnt, verworfen, zurückgezogen,
        nicht mehr, deprecat(o/a), rifiutat(o/a), respint(o/a), ritirat(o/a), verouderd, afgewezen, verworpen,
        ingetrokken, vervallen, przestarzał(y/a/e), nieaktualn(y/a/e),
        odrzucon(y/a/e), wycofan(y/a/e), устарел(/а/о), устаревш(ий/ее),
        отклон(ён/ена/ено), отмен(ён/ена/ено), отвергнут(/а/о), föråldr(ad/at), avvis(ad/at), avslag(en/et),
        förkast(ad/at), utfas(ad/at), inaktuell""",
    "superseded": _SUPERSEDED,
}
STATUSES = {phrase: status for status, listed in _STATUSES.items() for phrase in phrases(listed)}
EVERYDAY = phrases(
    """draft, pending, review, in review, in progress, work in progress, wip, open, active, done, final, merged,
    cancel(ed/led), abandoned, outdated, rascunho, borrador, brouillon, en cours, entwurf, offen, bozza, concept, szkic,
    черновик, utkast"""
)
SUPERSEDED = phrases(_SUPERSEDED)
SUPERSEDES = phrases(
    """supersede(/s), supercede(/s), superseede(/s), superseding, replaces, replacing, obsoletes, substitui, reemplaza,
    sustituye, remplace, ersetzt, sostituisce, vervangt, zastępuje, заменяет, замещает, ersätter"""
)
VERBS = SUPERSEDED | SUPERSEDES
BY = phrases("by, with, por, pel(o/a), par, durch, von, da(/l/ll/lla), door, przez, на, av")
AND = phrases("and, plus, e, y, et, und, sowie, ed, en, i, oraz, и, och, samt")
UP_TO = phrases("to, through, até, hasta, bis, tot, до, till")
NEGATIONS = phrases(
    """not, never, no, non, t, yet, be, awaiting, until, if, unless, once, não, nunca, pas, nicht, niet, nie, не, inte,
    ej"""
)
PARTLY = phrases(
    """partly, partially, part, parts, parcialmente, partiellement, teilweise, parzialmente, gedeeltelijk, deels,
    częściowo, частично, delvis"""
)
# Words that may stand before a status or a reference without changing what it says.
FILLERS = phrases(
    """this, it, adr, adrs, decision(/s), record, status, is, was, has, been, now, later, then, but, also, both, fully,
    formally, officially, currently, finally, the, earlier, previous, old, new, on, in, as, of, since, see, cf, nr,
    esta, este, decisão, foi, fue, o, a, os, as, em, el, la, al, ver, veja, cette, est, le, l, les, voir, diese, wurde,
    entscheidung, die, das, den, am, siehe, questa, è, il, vedi, dit, is, de, het, op, zie, patrz, см, se,
    made, taken, recorded, tomada, en, prise, dans"""
)
# Words after a status that lead to who, when or why. Any other word makes it a remark: "rejected options are below".
CIRCUMSTANCES = BY | phrases("on, in, at, as, since, after, because, due, em, en, el, le, am, il, op, dnia, den")
# What people write in a field that has no value.
NOTHING = phrases(
    """none, null, nil, n a, na, no, false, nothing, not applicable, none yet, not yet, tbd, adr, adr xxx(/x), adr nnnn,
    xxx(/x), nenhum(/a), ningun(o/a), aucun(/e), néant, kein(e/er), nessun(o/a), geen, n v t, nvt, brak, нет, ingen"""
)
TEMPLATE = phrases("template, modelo, plantilla, modèle, gabarit, vorlage, modello, sjabloon, szablon, шаблон, mall")
# What folders and headings that hold ADRs are called.
OF_ADRS = phrases("adr(/s), decision(/s)")
