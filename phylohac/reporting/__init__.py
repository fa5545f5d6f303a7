"""The report: a folder of trees and tables, and one interactive page."""
