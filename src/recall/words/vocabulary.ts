// What is known about English words before any log is read. A log of three records cannot show which words are common.

const listOf = (words: string): readonly string[] => words.split(/\s+/);

const STOP_WORDS = new Set(
  listOf(`about above after again against all already also although always am an and another any anything
are around as at be because been before being below between both but by can cannot could did do does doing done during each
either else etc even ever every for from further had has have having he her here hers him his how however if in instead into
is it its itself just let lets like may maybe me might more most much must my neither no nor not now of off ok okay on once
only onto or other others otherwise our ours out over own per perhaps please quite rather really same shall she should since
so some something still such than thank thanks that the their them then there these they this those though through thus to
too under unless until up upon us use used uses using very via want wants was we well were what whatever when whenever where
whether which while who whose why will with within without would yet you your`),
);

/** Whether a word in lower case says nothing about a text's subject. */
export const isStopWord = (word: string): boolean => STOP_WORDS.has(word);

/** They say that something was done or decided, and not what. */
export const FILLER_WORDS =
  listOf(`add allow alternative apply approach attempt avoid back bad become better bring broke broken call
case cause change choose chose come commit consider create current decide different drop easy enable ensure exist fine first
fix get give go going good got help idea implement improve introduce issue keep know later longer look made make mean
move need new next old one part plan possible previous problem proper put reason reject remove replace revert right run see
seem set simple simply start stop support sure switch take thing think try turn two update way work wrong`);

/** Every program has these, so two texts that share one need not be about the same thing. */
export const COMMON_WORDS =
  listOf(`actually additional api app argument automatically bug build check class client code column config correctly
crash data database default delete dependency directly directory doc documentation error explicitly fail feature field
file flag folder function handle index input js leak lib library line list log memory message method mode model module
name nothing number object option output package page parameter path project properly py read real release request
result return server service someone src store string system table temporarily test time ts type usage user value
variable version whole write`);
