package ats

import "hiregate/store"

// Reveal puts the secret of a webhook that was just given one on the copy that its writer reads back.
func (w *Webhook) Reveal(written store.Record) { w.Secret = written.(*Webhook).Secret }
