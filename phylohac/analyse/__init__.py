"""What trees and matrices say: rooting, splits, comparison, clusters, support and checks."""
