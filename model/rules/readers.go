package rules

// Readers is a set of the readers on whose behalf a verdict is given, each in one revision.
type Readers uint8

// The readers. AI Catalog 0.9 is the newest: it came after the drafts that say "1.0".
const (
	FirstDraft Readers = 1 << iota // of April 2026, with "mediaType"
	Catalog10
	Catalog09
	ARD
	AgentReady

	AICatalog   = FirstDraft | Catalog10 | Catalog09
	BothSpecs   = AICatalog | ARD
	EveryReader = BothSpecs | AgentReady
)

// Name names a reader, with its revision if the set holds only one.
func (r Readers) Name() string {
	switch r {
	case FirstDraft:
		return "AI Catalog 1.0 of April 2026"
	case Catalog10:
		return "AI Catalog 1.0"
	case Catalog09:
		return "AI Catalog 0.9"
	case ARD:
		return "ARD 0.91"
	}
	return "AI Catalog"
}
