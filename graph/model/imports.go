package model

import "time"

// The enums of an import, whose values the schema lists.
type (
	ImportStatus string
	DateOrder    string
	DecimalMark  string
)

// Import is a spreadsheet on its way in. Its problems are read as they are asked for.
type Import struct {
	ID, Kind, FileName, TimeZone      string
	CreatedAt                         time.Time
	Status                            ImportStatus
	Failure                           *string
	Columns                           []*ImportColumn
	Fields                            []*ImportField
	DateOrder                         *DateOrder
	DecimalMark                       *DecimalMark
	Notes                             []string
	Rows, Created, Unchanged, Refused int
}

// ImportColumn is a column of its file.
type ImportColumn struct {
	Header   string
	Examples []string
}

// ImportField says where it reads something from.
type ImportField struct {
	Name   string
	Column *int
	Value  *string
}
