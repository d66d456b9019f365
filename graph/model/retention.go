package model

import "hiregate/internal/recruiting/hiring"

// RetentionPreview is what a retention would anonymize.
type RetentionPreview = hiring.Retention
