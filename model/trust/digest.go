// Package trust checks digests and signatures. It is handed the keys and the time.
package trust

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"hash"
	"strings"
)

// Digest is "algorithm:hex", in lower case.
type Digest string

// Algorithms is a set of hash algorithms.
type Algorithms uint8

// The algorithms. Anything shorter than SHA-256 is refused.
const (
	SHA256 Algorithms = 1 << iota
	SHA384
	SHA512
)

var algorithms = []struct {
	bit  Algorithms
	name string
	size int
	new  func() hash.Hash
}{
	{SHA256, "sha256", sha256.Size, sha256.New},
	{SHA384, "sha384", sha512.Size384, sha512.New384},
	{SHA512, "sha512", sha512.Size, sha512.New},
}

// ParseDigest checks a digest's form.
func ParseDigest(s string) (Digest, error) {
	name, sum, _ := strings.Cut(strings.ToLower(s), ":")
	for _, a := range algorithms {
		if a.name != name {
			continue
		}
		if raw, err := hex.DecodeString(sum); err != nil || len(raw) != a.size {
			return "", errors.New("what follows the colon is not a whole " + name + " sum in hex")
		}
		return Digest(name + ":" + sum), nil
	}
	return "", errors.New("its algorithm is not sha256, sha384 or sha512")
}

// Algorithm returns the digest's algorithm, and none for an empty digest.
func (d Digest) Algorithm() Algorithms {
	for _, a := range algorithms {
		if strings.HasPrefix(string(d), a.name) {
			return a.bit
		}
	}
	return 0
}

// Sums are the digests of one document. The zero value has none.
type Sums struct {
	set Algorithms
	raw string // each sum's bytes, in the order of the algorithms
}

// SumsOf gathers the digests that are well formed.
func SumsOf(digests []Digest) (s Sums) {
	for _, a := range algorithms {
		for _, d := range digests {
			raw, err := hex.DecodeString(strings.TrimPrefix(string(d), a.name+":"))
			if err == nil && len(raw) == a.size && s.set&a.bit == 0 {
				s = Sums{s.set | a.bit, s.raw + string(raw)}
			}
		}
	}
	return s
}

// Digests returns them all, spelt out.
func (s Sums) Digests() (all []Digest) {
	rest := s.raw
	for _, a := range algorithms {
		if s.set&a.bit != 0 {
			all = append(all, Digest(a.name+":"+hex.EncodeToString([]byte(rest[:a.size]))))
			rest = rest[a.size:]
		}
	}
	return all
}

// Of returns the digest made with the given algorithm, or "".
func (s Sums) Of(algorithm Algorithms) Digest {
	for _, d := range s.Digests() {
		if d.Algorithm() == algorithm {
			return d
		}
	}
	return ""
}

// Algorithms returns which digests there are.
func (s Sums) Algorithms() Algorithms { return s.set }

// Hasher computes several digests of one stream.
type Hasher struct{ hashes [3]hash.Hash }

// NewHasher starts hashing with each algorithm of the set.
func NewHasher(set Algorithms) *Hasher {
	h := &Hasher{}
	for i, a := range algorithms {
		if set&a.bit != 0 {
			h.hashes[i] = a.new()
		}
	}
	return h
}

func (h *Hasher) Write(p []byte) (int, error) {
	for _, running := range h.hashes {
		if running != nil {
			running.Write(p)
		}
	}
	return len(p), nil
}

// Sums returns the digests of what was written.
func (h *Hasher) Sums() Sums {
	var set Algorithms
	var raw []byte
	for i, running := range h.hashes {
		if running != nil {
			set, raw = set|algorithms[i].bit, running.Sum(raw)
		}
	}
	return Sums{set, string(raw)}
}

// Sum hashes data with each algorithm of the set.
func Sum(data []byte, set Algorithms) Sums {
	h := NewHasher(set)
	_, _ = h.Write(data)
	return h.Sums()
}
