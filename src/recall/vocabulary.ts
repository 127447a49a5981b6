// What is known about English words before any log is read. A log of three records cannot show which words are common.

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

const STOP_WORDS =
  setOf(`about above after again against all already also although always am an and another any anything
are around as at be because been before being below between both but by can cannot could did do does doing done during each
either else etc even ever every for from further had has have having he her here hers him his how however if in instead into
is it its itself just let lets like may maybe me might more most much must my neither no nor not now of off ok okay on once
only onto or other others otherwise our ours out over own per perhaps please quite rather really same shall she should since
so some something still such than thank thanks that the their them then there these they this those though through thus to
too under unless until up upon us use used uses using very via want wants was we well were what whatever when whenever where
whether which while who whose why will with within without would yet you your`);

/** Whether a word in lower case says nothing about a text's subject. */
export const isStopWord = (word: string): boolean => STOP_WORDS.has(word);
