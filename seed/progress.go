package seed

import (
	"fmt"
	"io"
	"os"
	"strings"
)

type step struct {
	label string
	// weight is its rough share of the time.
	weight int
	run    func() error
}

// runSteps runs the steps in order and draws a bar: in place on a terminal, and
// elsewhere as a line for each tenth, to keep logs short.
func runSteps(steps []step, progress io.Writer) error {
	if progress == nil {
		progress = io.Discard
	}
	inPlace := isTerminal(progress)
	if inPlace {
		defer fmt.Fprintln(progress)
	}
	done, total, shownTenth := 0, 0, -1
	for _, s := range steps {
		total += s.weight
	}
	draw := func(label string) {
		const width = 30
		percent, filled := 100*done/total, width*done/total
		line := fmt.Sprintf("[%-*s] %3d%% %s", width, strings.Repeat("=", filled), percent, label)
		if inPlace {
			fmt.Fprintf(progress, "\r%-75s", line)
		} else if percent/10 > shownTenth {
			shownTenth = percent / 10
			fmt.Fprintln(progress, line)
		}
	}
	for _, s := range steps {
		draw(s.label)
		if err := s.run(); err != nil {
			return fmt.Errorf("%s: %w", s.label, err)
		}
		done += s.weight
	}
	draw("done")
	return nil
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
