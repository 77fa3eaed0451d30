! particles CASE [cured]: an MPI program with one known fault. It makes no call of PLog's.
module physics
  use mpi_f08
  implicit none
  integer, parameter :: most = 60000
  real(8) :: x(most), v(most) = 0
contains
  subroutine push(count)
    integer, intent(in) :: count
    integer :: at, substep
    do substep = 1, 6
      do at = 1, count
        v(at) = v(at) - 1d-3 * sin(x(at))
        x(at) = x(at) + 1d-3 * v(at)
      end do
    end do
  end subroutine

  subroutine collide(pairs)
    integer, intent(in) :: pairs
    integer :: at
    do at = 1, pairs
      v(1) = v(1) / sqrt(1 + v(1)**2) + 1d-3
    end do
  end subroutine

  subroutine sum_moments(at_once)
    integer, intent(in) :: at_once
    real(8) :: moments(8000)
    integer :: at
    moments = v(:8000)
    do at = 1, size(moments), at_once
      call MPI_Allreduce(MPI_IN_PLACE, moments(at:at + at_once - 1), at_once, MPI_DOUBLE_PRECISION, MPI_SUM, &
                         MPI_COMM_WORLD)
    end do
  end subroutine

  subroutine read_forcing(path, is_binary, is_new)
    character(*), intent(in) :: path
    logical, intent(in) :: is_binary, is_new
    real(8), save :: forcing(10000)
    integer :: unit
    open (newunit=unit, file=path, form=merge("unformatted", "formatted  ", is_binary), &
          status=merge("replace", "old    ", is_new))
    if (is_new .and. is_binary) write (unit) x(:size(forcing))
    if (is_new .and. .not. is_binary) write (unit, *) x(:size(forcing))
    rewind (unit)
    if (is_binary) read (unit) forcing
    if (.not. is_binary) read (unit, *) forcing
    close (unit)
    v(2) = v(2) + 1d-9 * forcing(1)
  end subroutine
end module

program particles
  use physics
  implicit none
  character(32) :: name
  logical :: is_cured
  integer :: step, rank
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call get_command_argument(1, name)
  is_cured = command_argument_count() > 1
  call random_number(x)
  do step = 1, 300
    call push(most)
    select case (name)
    case ("healthy")
      call collide(200000)
    case ("dense")
      call collide(merge(300000, 550000 - 500000 * rank, is_cured))
    case ("moments")
      call sum_moments(merge(8000, 1, is_cured))
    case ("forcing")
      call read_forcing("forcing." // achar(48 + rank), is_cured, step == 1)
    case ("clumping")
      call collide(50000 + merge(0, 2000 * step, is_cured))
    case default
      error stop "unknown case"
    end select
    call MPI_Barrier(MPI_COMM_WORLD)
  end do
  call MPI_Finalize()
end program
