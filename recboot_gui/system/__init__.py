"""The computer that RecBoot runs on: folders, threads and libraries."""
