package jsondoc

// nameFilter tells of most names that no member of a tree has them. Readers ask for dozens that few documents have.
type nameFilter [4]uint64

func bitOf[Text string | []byte](name Text) (word uint8, bit uint64) {
	var hash uint8
	if len(name) > 0 {
		hash = uint8(len(name))*37 + name[0]*11 + name[len(name)-1]
	}
	return hash / 64, 1 << (hash % 64)
}

func (f *nameFilter) add(name []byte) {
	word, bit := bitOf(name)
	f[word] |= bit
}

func (f *nameFilter) mayHave(name string) bool {
	word, bit := bitOf(name)
	return f[word]&bit != 0
}
