// Package sheets says what the columns of recruiting's spreadsheets are, on the way in and on the way out.
package sheets

import (
	"slices"

	"hiregate/gateway"
)

// Exports are the lists that people work with in a spreadsheet. An import knows the headers of the first two.
var Exports = []gateway.ExportLayout{
	{Type: "Application", Alias: "applicants", Columns: columns(
		"Name", "candidate.fullName", "Email", "candidate.email", "Phone", "candidate.phone", "Job", "job.title",
		"Stage", "stage", "Applied", "appliedAt", "Last activity", "lastActivityAt", "Source", "source", "Rating", "rating",
		"Rejection reason", "rejectionReason", "Employer", "employer.name", "Job ID", "job.id", "Application ID", "id",
	)},
	{Type: "Job", Columns: columns(
		"Title", "title", "Department", "department", "City", "city", "Status", "status", "Employment type", "employmentType",
		"Work mode", "workMode", "Salary min", "salaryMin", "Salary max", "salaryMax", "Currency", "currency",
		"Salary period", "salaryPeriod", "Headcount", "headcount", "Experience", "experienceMinYears", "Education", "educationMin",
		"Skills", "requiredSkills.name", "Credentials", "requiredCredentials.name", "Description", "description",
		"Requirements", "requirements", "Created", "createdAt", "Published", "publishedAt", "Closes", "expiresAt",
		"Confidential", "isConfidential", "Employer", "employer.name", "Job ID", "id",
	)},
	{Type: "Candidate", Columns: columns(
		"Name", "fullName", "Email", "email", "Phone", "phone", "City", "city", "Current title", "currentTitle",
		"Current employer", "currentEmployer", "Experience", "experienceYears", "Education", "education", "Skills", "skills.name",
		"Summary", "summary", "Expected salary min", "expectedSalaryMin", "Expected salary max", "expectedSalaryMax",
		"Currency", "currency", "Salary period", "salaryPeriod", "Seeking", "seekingStatus", "Candidate ID", "id",
	)},
	{Type: "Interview", Columns: columns(
		"Name", "application.candidate.fullName", "Job", "application.job.title", "Round", "round", "Scheduled", "scheduledAt",
		"Minutes", "durationMinutes", "Mode", "mode", "Location or link", "locationOrLink", "Interviewers", "interviewers.name",
		"Status", "status", "Rating", "rating", "Feedback", "feedback", "Application ID", "application.id", "Interview ID", "id",
	)},
	{Type: "Offer", Columns: columns(
		"Name", "candidate.fullName", "Job", "application.job.title", "Status", "status", "Salary", "salary", "Currency", "currency",
		"Salary period", "salaryPeriod", "Start", "startDate", "Sent", "sentAt", "Expires", "expiresAt", "Approved by", "approvedBy.name",
		"Notes", "notes", "Application ID", "application.id", "Offer ID", "id",
	)},
	{Type: "Inquiry", Columns: columns(
		"Name", "fullName", "Email", "email", "Phone", "phone", "Job", "job.title", "Status", "status", "Sent", "createdAt",
		"Cover letter", "coverLetter", "Job ID", "job.id", "Inquiry ID", "id",
	)},
	{Type: "AuditEvent", Columns: columns(
		"Time", "createdAt", "Actor", "actor.name", "API key", "apiKeyName", "Action", "action", "Type", "subjectType", "Row ID", "subjectId",
		"Fields", "changedFields", "From", "from", "To", "to", "Employer", "employer.name", "Request ID", "traceId",
	)},
}

// columns takes headers and paths in turn.
func columns(pairs ...string) (all []gateway.ExportColumn) {
	for pair := range slices.Chunk(pairs, 2) {
		all = append(all, gateway.ExportColumn{Header: pair[0], Path: pair[1]})
	}
	return all
}
