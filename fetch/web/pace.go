package web

import "time"

const (
	firstStreams     = 32
	maxStreams       = 512
	firstConnections = 6
	maxConnections   = 32

	// stallTime is how long unanswered requests may hold up those behind them.
	stallTime = 500 * time.Millisecond

	// A host is left alone after this many 429s in a row, spread over this many rounds of slowing down.
	maxStrikes      = 10
	maxStrikeRounds = 3

	// Each refusal adds to a host's strain and each answer takes one off, which tells an overloaded host from a broken URL.
	refusalStrain = 10
	overloaded    = 25
	// After this many answers in a row, a ceiling that was lowered rises again.
	calmRun = 100
)

// pace decides how many requests a host gets at once: few at first, more while
// it answers promptly, and fewer when it slows down or pushes back.
type pace struct {
	window, ceiling int
	step            int
	fastest, latest time.Duration
	round           int // counts the push-backs, so that one burst of them slows us once
	resumeAt        time.Time
	progressAt      time.Time
	strikes, rounds int
	strain, calm    int
}

func newPace() pace {
	return pace{window: firstConnections, step: firstConnections, ceiling: maxConnections}
}

// multiplex is called on learning that the host speaks HTTP/2, where a request costs it no connection.
func (p *pace) multiplex() {
	if p.round == 0 {
		p.window, p.step, p.ceiling = firstStreams, firstStreams, maxStreams
	}
}

func (p *pace) answered(latency, timeout time.Duration, backlog bool) {
	p.strikes, p.rounds, p.progressAt, p.latest = 0, 0, time.Now(), latency
	if p.strain, p.calm = max(0, p.strain-1), p.calm+1; p.round > 0 && p.calm%calmRun == 0 {
		p.ceiling = min(p.ceiling+p.ceiling/4+1, 4*p.step)
	}
	if p.fastest == 0 || latency < p.fastest {
		p.fastest = latency
	}
	switch {
	case latency > timeout/4: // requests may be queueing up in the server
		if p.window > firstConnections && latency > 2*p.fastest {
			p.window--
		}
	case backlog && latency <= max(timeout/10, 2*p.fastest):
		p.window = min(p.window+2, p.ceiling)
	}
}

// pushedBack slows down after a 429 or 503 to a request that was sent in the given round, with active ones under way.
func (p *pace) pushedBack(round, active int, wait time.Duration) {
	p.progressAt, p.strain, p.calm = time.Now(), p.strain+refusalStrain, 0
	if resume := p.progressAt.Add(wait); resume.After(p.resumeAt) {
		p.resumeAt = resume
	}
	switch {
	case round != p.round:
	case wait == 0 && p.strain < overloaded:
		p.window = max(2, p.window/2)
	default:
		p.round++
		p.rounds++
		p.ceiling = max(2, min(p.ceiling, max(active, firstConnections))/2)
		p.window = max(1, p.ceiling/2)
	}
}

func (p *pace) givenUp() bool { return p.strikes >= maxStrikes && p.rounds >= maxStrikeRounds }

// stalled makes room beside requests that hang.
func (p *pace) stalled() {
	p.progressAt = time.Now()
	if p.round == 0 {
		p.ceiling = max(p.ceiling, 4*maxConnections)
	} else {
		p.ceiling++
	}
	p.window = min(p.window+max(p.step, p.window/2), p.ceiling)
}
