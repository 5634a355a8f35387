"""The computer that RecBoot runs on: folders, disks, memory, threads and libraries."""
