! team CASE [cured]: an OpenMP program with one known fault. It makes no call of PLog's.
module kernels
  implicit none
  real(8) :: field(400) = 1
contains
  subroutine smooth(value, sweeps)
    real(8), intent(inout) :: value
    integer, intent(in) :: sweeps
    integer :: sweep
    do sweep = 1, sweeps
      value = 0.5d0 * value + 1
    end do
  end subroutine

  subroutine advance()
    integer :: row
    !$omp parallel do
    do row = 1, size(field)
      call smooth(field(row), 8000)
    end do
  end subroutine

  subroutine factorize(chunk)
    integer, intent(in) :: chunk
    integer :: row
    !$omp parallel do schedule(static, chunk)
    do row = 1, size(field)
      call smooth(field(row), row * row / 4)
    end do
  end subroutine

  subroutine sort_cells()
    integer :: row
    do row = 1, size(field)
      call smooth(field(row), 8000)
    end do
  end subroutine

  subroutine save_field(is_binary)
    logical, intent(in) :: is_binary
    integer :: unit, copy
    open (newunit=unit, file="field.out", form=merge("unformatted", "formatted  ", is_binary))
    do copy = 1, 200
      if (is_binary) write (unit) field
      if (.not. is_binary) write (unit, "(4es24.15)") field
    end do
    close (unit)
  end subroutine
end module

program team
  use kernels
  implicit none
  character(32) :: name
  logical :: is_cured
  integer :: step
  call get_command_argument(1, name)
  is_cured = command_argument_count() > 1
  do step = 1, 150
    call advance()
    select case (name)
    case ("healthy")
      call factorize(1)
    case ("triangle")
      call factorize(merge(1, 200, is_cured))
    case ("serial")
      if (is_cured) call advance()
      if (.not. is_cured) call sort_cells()
    case ("formatted")
      if (mod(step, 10) == 0) call save_field(is_cured)
    case default
      error stop "unknown case"
    end select
  end do
end program
