package report

import (
	"fmt"
	"io"
	"sync"

	"github.com/charmbracelet/bubbles/progress"
	"github.com/charmbracelet/x/ansi"
)

// Progress is a bar on a terminal that counts finished targets. A nil Progress shows nothing.
type Progress struct {
	mu          sync.Mutex
	out         io.Writer
	bar         progress.Model
	done, total int
}

// NewProgress draws an empty bar.
func NewProgress(out io.Writer, total int) *Progress {
	p := &Progress{
		out: out, total: total,
		bar: progress.New(progress.WithSolidFill("32"), progress.WithWidth(30), progress.WithoutPercentage()),
	}
	p.draw()
	return p
}

func (p *Progress) draw() {
	fmt.Fprint(p.out, "\r"+ansi.EraseEntireLine)
	if p.done < p.total {
		fmt.Fprintf(p.out, "%s %d/%d", p.bar.ViewAs(float64(p.done)/float64(p.total)), p.done, p.total)
	}
}

// Step counts one target. It may be called from any goroutine.
func (p *Progress) Step() {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.done++
		p.draw()
	}
}

// Behind takes the bar away while write prints to the same terminal.
func (p *Progress) Behind(write func() error) error {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		fmt.Fprint(p.out, "\r"+ansi.EraseEntireLine)
		defer p.draw()
	}
	return write()
}
